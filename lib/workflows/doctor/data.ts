import path from "node:path";
import { escapeIdentifier } from "pg";
import { samplesFolder } from "../../datasets/dataset-files";
import { datasetLabel } from "../../datasets/dataset-label";
import { listDatasets } from "../../datasets/read-datasets";
import { SPLITS } from "../../datasets/samples/split";
import { listBackups } from "../../platform/backup/automatic";
import { tableNames } from "../../platform/backup/snapshot";
import { environment, homePath } from "../../platform/config";
import { db } from "../../platform/db/client";
import { withConnection } from "../../platform/db/connection";
import { describeError, FilmroomError } from "../../platform/errors";
import { hashOf, hashOfFile } from "../../platform/hash";
import { isCorruption } from "../../platform/outages";
import { plural } from "../../platform/text/plural";
import { changeTurnsInBatches, miscountedTrajectories } from "../../turns/change-turns";
import { ok, problem, warning, type Diagnosis, type HealthCheck } from "./diagnosis";

const some = (names: string[]): string =>
  names.slice(0, 3).join("; ") + (names.length > 3 ? "; and more" : "");

export const openedDatabase: HealthCheck = async () => {
  const [{ version, size }] = await db().$queryRaw<[{ version: string; size: string }]>`
    SELECT split_part(current_setting('server_version'), ' ', 1) AS version, pg_size_pretty(pg_database_size(current_database())) AS size`;
  return ok(
    `${environment().DATABASE_URL ? "A server" : `Embedded, in ${homePath()}`}: Postgres ${version}, ${size}, migrated.`,
  );
};

export function unopenedDatabase(error: unknown): Diagnosis {
  const found = describeError(error).replace(/ `filmroom doctor`.*/, "");
  if (error instanceof FilmroomError && error.code !== "unavailable")
    return problem(found, "Nothing in it was changed.");
  if (environment().DATABASE_URL)
    return problem(found, "Check DATABASE_URL, and that the server is running.");
  return problem(
    found,
    `If the disk is full, free some space. Otherwise stop Filmroom, and run: ${restoreCommand()}`,
  );
}

function restoreCommand(): string {
  const [newest] = listBackups("automatic");
  return `filmroom restore --force ${newest ? homePath("backups", newest) : "BACKUP"}`;
}

/** A database page that a power cut corrupted is noticed only when it is read. */
export const tables: HealthCheck = () =>
  withConnection(async (client) => {
    for (const name of await tableNames(client)) {
      try {
        await client.query(`SELECT sum(octet_length((whole.*)::text)) FROM ${escapeIdentifier(name)} whole`);
      } catch (error) {
        if (!isCorruption(error)) throw error;
        const remedy = environment().DATABASE_URL
          ? "Restore a backup into a new database."
          : `Run: ${restoreCommand()}`;
        return problem(`${name} is damaged: ${describeError(error)}`, remedy);
      }
    }
    return ok("Every row can be read.");
  });

export const trajectories: HealthCheck = async () => {
  const broken = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM "Trajectory" t WHERE NOT EXISTS (SELECT FROM "TrajectoryText" WHERE "trajectoryId" = t.id)
      OR "turnCount" <> (SELECT count(*) FROM "TurnState" WHERE "trajectoryId" = t.id)
      OR "turnCount" <> (SELECT count(refused) FROM "Turn" WHERE "trajectoryId" = t.id)`;
  if (broken.length === 0)
    return ok(`${plural(await db().trajectory.count(), "trajectory")}, each with all its turns.`);
  return problem(`Turns are missing from ${some(broken.map(({ id }) => id))}.`, "Restore a backup.");
};

export const counters: HealthCheck = async ({ fix }) => {
  const wrong = await miscountedTrajectories();
  const whose = plural(wrong.length, "trajectory");
  if (wrong.length === 0) return ok("The stored counters and tallies match a recount.");
  if (!fix) return problem(`They are wrong for ${whose}.`, "Run: filmroom doctor --mend");
  // Every change ends with a recount, even an empty one.
  await changeTurnsInBatches(wrong, () => Promise.resolve(0));
  return ok(`Recounted ${whose}.`);
};

export const datasets: HealthCheck = async () => {
  const written = (await listDatasets()).filter(({ manifest }) => manifest);
  const broken: string[] = [];
  for (const dataset of written)
    if ((await contentHashOf(dataset.id).catch(() => null)) !== dataset.manifest?.contentHash)
      broken.push(datasetLabel(dataset));
  if (broken.length === 0) return ok(`${plural(written.length, "dataset")}, each as it was frozen.`);
  return problem(
    `The files of ${some(broken)} are missing or changed.`,
    "Check that FILMROOM_HOME is the folder that the server uses. If so, copy files/datasets into it from a backup, which is a zip.",
  );
};

async function contentHashOf(datasetId: string): Promise<string> {
  const hashes = SPLITS.map((split) => hashOfFile(path.join(samplesFolder(datasetId), `${split}.jsonl`)));
  return hashOf(await Promise.all(hashes));
}

export const jobs: HealthCheck = async () => {
  const stalled = await db().job.count({
    where: {
      status: { in: ["queued", "running"] },
      runner: "worker",
      leaseUntil: { lt: new Date(Date.now() - 30_000) },
    },
  });
  if (stalled > 0)
    return warning(
      `No worker has taken ${plural(stalled, "job")}.`,
      "Start filmroom serve, or filmroom worker.",
    );
  const paused = await db().job.count({ where: { status: "paused" } });
  return paused > 0
    ? warning(`${plural(paused, "job")} paused.`, "The Jobs page says why, and resumes them.")
    : ok("None is stuck.");
};
