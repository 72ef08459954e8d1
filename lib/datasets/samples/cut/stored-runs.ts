// Reads all that cutting needs of a trajectory as one JSON text. Prisma would spend longer on the separate values
// than cutting does, and a text is cheap to hand to another thread.
import { pMapIterable } from "p-map";
import { z } from "zod";
import { batchesOf } from "../../../platform/batched";
import { db, type Sql } from "../../../platform/db/client";
import { FilmroomError } from "../../../platform/errors";
import { SCAN_VERSION } from "../../../platform/secrets/secret";
import { TAGS } from "../../../trajectory/model/behavior";
import { messageSchema, turnSchema } from "../../../trajectory/model/turn";

const storedRunSchema = z.object({
  id: z.string(),
  tournamentId: z.string().nullable(),
  splitGroup: z.string(),
  task: z.string().nullable(),
  arena: z.string().nullable(),
  player: z.string().nullable(),
  stepLimit: z.number().nullable(),
  model: z.string().nullable(),
  outcome: z.string().nullable(),
  /** Today's rules have scanned it, and found nothing. */
  hasNoSecrets: z.boolean(),
  text: z.object({
    system: z.string().nullable(),
    task: z.string(),
    tools: z.string().nullable(),
    submission: z.string().nullable(),
    closing: z.array(messageSchema),
  }),
  turns: z.array(turnSchema),
  behavior: z.array(z.object({ tags: z.array(z.enum(TAGS)), files: z.array(z.string()) })),
  /** Every version. */
  rewrites: z.array(
    z.object({
      turnIndex: z.number(),
      version: z.number(),
      obs: z.string(),
      thought: z.string(),
      act: z.string(),
    }),
  ),
  /** One for each turn, in order. */
  choices: z.array(
    z.object({
      turnIndex: z.number(),
      version: z.number().nullable(),
      isTrained: z.boolean(),
      weight: z.number(),
    }),
  ),
});
export type StoredRun = z.output<typeof storedRunSchema>;

/** `turnChoices` for some trajectories, or a dataset's stored copy of it. */
export type ChoicesOf = (trajectoryIds: string[]) => Sql;

const SIZES_PER_QUERY = 1000;
/** About a megabyte of text, so that a page never waits long for the embedded database. A larger run is read alone. */
const MAX_BATCH = { tokens: 300_000, runs: 50 };

/** The trajectories in order, a batch at a time, for `parseRun`. The database reads ahead while a batch is cut. */
export function readRuns(trajectoryIds: string[], choicesOf: ChoicesOf): AsyncIterable<string[]> {
  return pMapIterable(batchesBySize(trajectoryIds), (ids) => readBatch(ids, choicesOf), { concurrency: 2 });
}

export function parseRun(json: string): StoredRun {
  // The client has turned each stored escape back into its character, and JSON allows all of them raw but this.
  return storedRunSchema.parse(JSON.parse(json.replaceAll("\0", "\\u0000")));
}

export function deletedTooSoon(): never {
  throw new FilmroomError(
    "conflict",
    "Some of this dataset's trajectories were deleted before its samples were written. Create it again.",
  );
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

async function readBatch(ids: string[], choicesOf: ChoicesOf): Promise<string[]> {
  const rows = await db().$queryRaw<{ id: string; json: string }[]>`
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
  const byId = new Map(rows.map(({ id, json }) => [id, json]));
  return ids.map((id) => byId.get(id) ?? deletedTooSoon());
}
