import path from "node:path";
import { findSecretsIn } from "../ingest/find-secrets";
import { db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { writeFolder, writeJsonLines } from "../platform/files";
import { hashOf } from "../platform/hash";
import type { JobContext } from "../platform/jobs/job-type";
import { loadTranscript } from "../trajectory/load-transcript";
import { maskSecrets, mergeSecrets, type Secret } from "../trajectory/secrets";
import { samplesFolder } from "./dataset-files";
import { manifestSchema, type Manifest } from "./manifest";
import type { Dataset } from "./read-datasets";
import { sampleTurn, type Sample } from "./sample";
import { validationGroups, type Split } from "./split";
import { toolsOf } from "./tools";
import { windowsOf } from "./windows";

interface Member {
  id: string;
  /** Its tournament, or its task where it has none. Null if it has been deleted. */
  group: string | null;
  model: string | null;
  stepLimit: number | null;
}

/** Turns a dataset's pins into sample files, which nothing changes afterwards. */
export async function writeSamples(dataset: Dataset, { signal, progress }: JobContext): Promise<Manifest> {
  const members = await db().$queryRaw<Member[]>`
    SELECT p.id, coalesce(t."tournamentId", t."splitGroup") AS "group", t.model, t."stepLimit"
    FROM (SELECT DISTINCT "trajectoryId" AS id FROM "DatasetTurn" WHERE "datasetId" = ${dataset.id}) p
    LEFT JOIN "Trajectory" t USING (id) ORDER BY p.id COLLATE "C"`;
  const groups = members.map(({ group }) => group ?? deletedTooSoon());
  const inValidation = validationGroups(groups, dataset.settings.validation, dataset.settings.seed);
  Object.assign(progress, { total: members.length, done: 0 });

  const masking = { maskedSecrets: 0, maskedCommands: 0 };
  async function* samplesIn(split: Split): AsyncGenerator<Sample> {
    for (const member of members.filter(
      ({ group }) => inValidation.has(group ?? "") === (split === "validation"),
    )) {
      signal.throwIfAborted();
      const { samples, secrets } = await samplesOf(dataset, member);
      yield* maskSamples(samples, dataset.settings.keepSecrets ? [] : secrets, masking);
      progress.done++;
    }
  }
  const { train, validation } = await writeFolder(samplesFolder(dataset.id), async (folder) => ({
    train: await writeJsonLines(path.join(folder, "train.jsonl"), samplesIn("train")),
    validation: await writeJsonLines(path.join(folder, "validation.jsonl"), samplesIn("validation")),
  }));

  const sizes = { samples: train.rows + validation.rows, train: train.rows, validation: validation.rows };
  const manifest: Manifest = {
    contentHash: hashOf([train.sha256, validation.sha256]),
    counts: { trajectories: members.length, ...sizes, ...masking, ...(await countTrainedTurns(dataset.id)) },
    teachers: [...new Set(members.flatMap(({ model }) => model ?? []))].sort(),
  };
  await db().dataset.update({ where: { id: dataset.id }, data: { manifest } });
  // As it will be read back later, down to the order of its keys.
  return manifestSchema.parse(manifest);
}

async function samplesOf(
  { id: datasetId, settings }: Dataset,
  { id: trajectoryId, stepLimit }: Member,
): Promise<{ samples: Sample[]; secrets: Secret[] }> {
  const pins = await db().datasetTurn.findMany({
    where: { datasetId, trajectoryId },
    orderBy: { turnIndex: "asc" },
  });
  const rewrites = await db().rewrite.findMany({ where: { trajectoryId } });
  const transcript = await loadTranscript(trajectoryId);
  const turns = pins.map(({ turnIndex, version, trained }) => {
    const rewrite = rewrites.find((one) => one.turnIndex === turnIndex && one.version === version);
    const turn = transcript.turns[turnIndex - 1];
    return turn && (rewrite ?? version === null)
      ? sampleTurn(turn, rewrite, trained, stepLimit)
      : deletedTooSoon();
  });
  const { system, task } = transcript;
  const header = {
    trajectory: trajectoryId,
    weight: pins[0]?.weight ?? 1,
    system,
    task,
    tools: toolsOf(transcript),
  };
  const samples = windowsOf(turns, settings.window, settings.stride)
    .filter((window) => window.some(({ trained }) => trained))
    .map((window) => ({ ...header, turns: window }));
  // A rewrite made elsewhere can hold a secret that its trajectory does not.
  const inRewrites = findSecretsIn(turns.flatMap(({ rewritten, reply }) => (rewritten ? reply : [])));
  return { samples, secrets: mergeSecrets(transcript.secrets, inRewrites) };
}

function maskSamples(
  samples: Sample[],
  secrets: Secret[],
  counts: { maskedSecrets: number; maskedCommands: number },
): Sample[] {
  const turns = new Map(samples.flatMap((sample) => sample.turns.map((turn) => [turn.index, turn])));
  counts.maskedSecrets += secrets.filter((secret) => maskSecrets(samples, [secret]).count > 0).length;
  counts.maskedCommands += [...turns.values()].filter(
    ({ commands }) => maskSecrets(commands, secrets).count > 0,
  ).length;
  return maskSecrets(samples, secrets).masked;
}

type TrainedTurnCounts = Omit<
  Manifest["counts"],
  "trajectories" | "samples" | "train" | "validation" | `masked${string}`
>;

async function countTrainedTurns(datasetId: string): Promise<TrainedTurnCounts> {
  const [counts] = await db().$queryRaw<[TrainedTurnCounts]>`
    SELECT count(*)::int AS "trainedTurns",
      count(*) FILTER (WHERE "approvedAs" = 'turn')::int AS "approvedOneByOne",
      count(*) FILTER (WHERE "approvedAs" = 'trajectory')::int AS "approvedWithTrajectory",
      count(*) FILTER (WHERE "approvedAs" = 'filter' AND "spotCheckId" IS NULL)::int AS "approvedWithFilter",
      count(*) FILTER (WHERE coalesce("approvedAs", 'filter') = 'filter' AND "spotCheckId" IS NOT NULL)::int AS audited,
      count(*) FILTER (WHERE "approvedAs" IS NULL AND "spotCheckId" IS NULL)::int AS unreviewed,
      count(*) FILTER (WHERE r.origin = 'offline')::int AS "ruleBasedDrafts"
    FROM "DatasetTurn" LEFT JOIN "Rewrite" r USING ("trajectoryId", "turnIndex", version)
    WHERE "datasetId" = ${datasetId} AND trained`;
  return counts;
}

function deletedTooSoon(): never {
  throw new FilmroomError(
    "conflict",
    "Some of this dataset's trajectories were deleted before its samples were written. Create it again.",
  );
}
