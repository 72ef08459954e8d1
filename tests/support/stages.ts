// The stages' own use cases, run to the end, for tests that need data in a given state.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { loadCheckable } from "../../lib/checks/load-checkable";
import { exportOptionsSchema } from "../../lib/datasets/export/export-options";
import type { MessagesRow } from "../../lib/datasets/export/formats/messages";
import { datasetJob } from "../../lib/datasets/freeze/dataset-jobs";
import { freezeDataset } from "../../lib/datasets/freeze/freeze-dataset";
import { datasetSettingsSchema, type DatasetSettingsInput } from "../../lib/datasets/settings";
import { importJob, startImport } from "../../lib/import/start-import";
import type { JobRunner } from "../../lib/platform/jobs/queue";
import { jobResult } from "../../lib/platform/jobs/read-jobs";
import { runJob } from "../../lib/platform/jobs/run-job";
import { newRecipeSchema, saveRecipe } from "../../lib/recipes/recipes";
import type { Queue } from "../../lib/review/queue/queue";
import { applyChange } from "../../lib/review/verdicts/apply-change";
import type { ReviewStep } from "../../lib/review/verdicts/change";
import { recordVerdict } from "../../lib/review/verdicts/record-verdict";
import { addRewrite, addRewrites, type TurnRewrite } from "../../lib/rewrite/add-rewrite";
import { rewriteRequestSchema } from "../../lib/rewrite/job/rewrite-request";
import { startRewrite } from "../../lib/rewrite/job/start-rewrite";
import { listTrajectories } from "../../lib/trajectory/list-trajectories";
import type { RewriteText } from "../../lib/trajectory/model/rewrite-text";
import { turnRef, type TurnRef } from "../../lib/trajectory/model/status";
import type { Selection } from "../../lib/trajectory/selection/selection";
import { changeTurns } from "../../lib/turns/change-turns";
import type { RejectReason } from "../../lib/turns/reject-reasons";
import { JOB_HANDLERS } from "../../lib/workflows/job-handlers";
import { folderWith } from "./files";
import { startModelServer } from "./model-server";
import { soundThought } from "./runs";
import { parseLines, type Tree } from "./tree";

export async function finish(jobId: string, stopping = new AbortController().signal) {
  await runJob(jobId, { handlers: JOB_HANDLERS, stopping });
  return jobId;
}

export async function importPaths(paths: string[], collection = "runs") {
  return jobResult(
    importJob,
    await finish(await startImport({ from: "paths", collection, paths }, "command")),
  );
}

export const importTree = (files: Tree, collection?: string) => importPaths([folderWith(files)], collection);

export const trajectories = async (selection: Selection = {}) =>
  (await listTrajectories(selection, { size: 1000 })).rows;

export async function importRun(run: object): Promise<string> {
  const collection = randomUUID();
  await importTree({ "run.traj.json": run }, collection);
  return (await trajectories({ collection }))[0]!.id;
}

/** `model` and `price` are saved as the job's recipe. */
export async function newRewriteJob(
  { model, price, ...request }: Record<string, unknown> = {},
  runner: JobRunner = "command",
) {
  const recipe = model
    ? await saveRecipe(newRecipeSchema.parse({ name: "test", settings: { ...model, price } }))
    : null;
  return startRewrite(
    rewriteRequestSchema.parse({ selection: {}, recipeId: recipe?.id ?? null, ...request }),
    runner,
  );
}

/** A model server that lasts as long as the test, and the recipe settings that reach it. */
export async function standIn(answer?: Parameters<typeof startModelServer>[0], provider = "openai") {
  const server = await startModelServer(answer);
  onTestFinished(server.close);
  return { ...server, model: { provider, model: "writer", baseUrl: server.baseUrl } };
}

export const rewrite = async (request: object = {}) => finish(await newRewriteJob(request));

function rewriteOf(
  turnIndex: number,
  obs = `No fault was seen before turn ${turnIndex}.`,
  parts: Partial<RewriteText> = {},
): TurnRewrite {
  const text = { obs, thought: soundThought(turnIndex), act: "Take the next step.", ...parts };
  return { turnIndex, text, origin: "model", author: "writer" };
}

/** Unless `parts` say otherwise, it passes the checks on a turn of `steps()`. */
export async function giveRewrite(trajectoryId: string, ...rewrite: Parameters<typeof rewriteOf>) {
  const trajectory = await loadCheckable(trajectoryId);
  return changeTurns(trajectoryId, (tx) => addRewrite(tx, trajectory, rewriteOf(...rewrite)));
}

/** The same for the first `count` turns, in one transaction. */
export async function giveRewrites(trajectoryId: string, count: number) {
  const trajectory = await loadCheckable(trajectoryId);
  const rewrites = Array.from({ length: count }, (_, at) => rewriteOf(at + 1));
  await changeTurns(trajectoryId, (tx) => addRewrites(tx, trajectory, rewrites));
}

/** Approves, or rejects for a reason, and gives the request's id. */
export async function judge(
  trajectoryId: string,
  turnIndex: number,
  word: "approve" | RejectReason,
  { by = "ana", version = undefined as number | undefined } = {},
) {
  const request = { requestId: randomUUID(), trajectoryId, turnIndex, version };
  await recordVerdict(
    word === "approve"
      ? { ...request, decision: "approve" }
      : { ...request, decision: "reject", reason: word },
    by,
  );
  return request.requestId;
}

export const OPEN_QUEUE: Queue = { selection: {}, order: "trajectory" };

/** Does what the review screen would, and gives the request's id. */
export async function change(
  turn: TurnRef,
  step: ReviewStep,
  { by = "ana", queue = OPEN_QUEUE, requestId = randomUUID() as string } = {},
) {
  await applyChange({ ...turnRef(turn), requestId, queue, step }, by);
  return requestId;
}

export async function exportRows(settings: DatasetSettingsInput = {}) {
  const dataset = await freezeDataset("set", datasetSettingsSchema.parse(settings), {
    runner: "command",
    exporting: exportOptionsSchema.parse({}),
  });
  const { files } = await jobResult(datasetJob, await finish(dataset.jobId));
  const read = (name: string) =>
    readFileSync(
      files.find((file) => file.endsWith(name))!,
      "utf8",
    );
  const [train, validation] = [
    parseLines(read("train.jsonl")),
    parseLines(read("validation.jsonl")),
  ] as MessagesRow[][];
  return {
    dataset,
    train: train!,
    validation: validation!,
    rows: [...train!, ...validation!],
    manifest: JSON.parse(read("manifest.json")),
    card: read("README.md"),
  };
}
