// Reads each trajectory as one JSON text. Prisma would spend longer on the separate values
// than cutting does, and a text is cheap to hand to another thread.
import { pMapIterable } from "p-map";
import { batchesOf } from "../../../platform/batched";
import { db, type Sql } from "../../../platform/db/client";
import { SCAN_VERSION } from "../../../platform/secrets/secret";
import { deletedTooSoon } from "./stored-run";

/** `turnChoices` for some trajectories, or a dataset's stored copy of it. */
export type ChoicesOf = (trajectoryIds: string[]) => Sql;

const SIZES_PER_QUERY = 1000;
/** About a megabyte of text, so that a page never waits long for the embedded database. A larger run is read alone. */
const MAX_BATCH = { tokens: 300_000, runs: 50 };

export interface RunText {
  id: string;
  /** For `parseRun`. */
  json: string;
}

/** The trajectories in order. The database reads the next batch while one is cut. */
export async function* readRuns(trajectoryIds: string[], choicesOf: ChoicesOf): AsyncGenerator<RunText> {
  const read = (ids: string[]) => readBatch(ids, choicesOf);
  for await (const batch of pMapIterable(batchesBySize(trajectoryIds), read, { concurrency: 2 }))
    yield* batch;
}

async function* batchesBySize(trajectoryIds: string[]): AsyncGenerator<string[]> {
  for (const ids of batchesOf(trajectoryIds, SIZES_PER_QUERY)) {
    const rows = await db().$queryRaw<{ id: string; tokens: number | null }[]>`
      SELECT id, tokens FROM "Trajectory" WHERE id = ANY(${ids}::text[])`;
    const sizes = new Map(rows.map(({ id, tokens }) => [id, tokens]));
    let [batch, tokens]: [string[], number] = [[], 0];
    for (const id of ids) {
      const size = sizes.get(id) ?? MAX_BATCH.tokens;
      if (batch.length === MAX_BATCH.runs || (batch.length > 0 && tokens + size > MAX_BATCH.tokens)) {
        yield batch;
        [batch, tokens] = [[], 0];
      }
      batch.push(id);
      tokens += size;
    }
    yield batch;
  }
}

async function readBatch(ids: string[], choicesOf: ChoicesOf): Promise<RunText[]> {
  const rows = await db().$queryRaw<RunText[]>`
    WITH chosen AS MATERIALIZED (
      SELECT "trajectoryId", json_agg(c ORDER BY "turnIndex") AS choices
      FROM (SELECT "trajectoryId", "turnIndex", version, exclusion IS NULL AS "isTrained", weight FROM (${choicesOf(ids)}) choices) c
      GROUP BY 1)
    SELECT run.id, row_to_json(run)::text AS json FROM (
      SELECT t.id, t."tournamentId", t."splitGroup", t.task, t.arena, t.player, t."stepLimit", t.model, t.outcome,
        t."scannedWith" = ${SCAN_VERSION} AND t."secretCount" = 0 AS "hasNoSecrets",
        (SELECT x FROM (SELECT system, task, tools, submission, closing FROM "TrajectoryText" WHERE "trajectoryId" = t.id) x) AS text,
        ARRAY(SELECT u FROM "Turn" u WHERE "trajectoryId" = t.id ORDER BY index) AS turns,
        ARRAY(SELECT b FROM (SELECT tags, files FROM "TurnBehavior" WHERE "trajectoryId" = t.id ORDER BY "turnIndex") b) AS behavior,
        ARRAY(SELECT r FROM (SELECT "turnIndex", version, obs, thought, act FROM "Rewrite" WHERE "trajectoryId" = t.id) r) AS rewrites,
        coalesce((SELECT choices FROM chosen WHERE "trajectoryId" = t.id), '[]') AS choices
      FROM "Trajectory" t WHERE t.id = ANY(${ids}::text[])) run`;
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id) ?? deletedTooSoon());
}
