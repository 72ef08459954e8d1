// Time to find duplicates among new runs, and to preview and make a collection, at a fifth of the size and then at the
// whole. Neither reads a turn, so the trajectories are rows and sketches alone.
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { loadScoring, scoringStamp } from "../lib/behavior/settings";
import { collectionRequestSchema } from "../lib/curation/collections/funnel";
import {
  makeCollection,
  previewCollection,
  remakeCollection,
} from "../lib/curation/collections/make-collection";
import { getMadeCollection } from "../lib/curation/collections/read-collection";
import { compareNewRuns } from "../lib/import/same-run/compare-new";
import { db, sql } from "../lib/platform/db/client";
import { openDatabase } from "../lib/platform/db/open-database";
import { countTurns } from "../lib/turns/count-turns";
import { startPostgres } from "../tests/support/postgres-server";

const { values } = parseArgs({
  options: { runs: { type: "string", default: "50000" }, database: { type: "string", default: "embedded" } },
});

const STEPS = 40;
const COPY_EVERY = 500;

/**
 * Runs in 120 repositories, as an import leaves them. Three in five are resolved, one in 17 edited tests, and one in
 * `COPY_EVERY` repeats the run before it. Attempts at a task share half of their commands and results, but no thought.
 */
async function populate(runs: number, attempts: number): Promise<void> {
  await db().$executeRaw`TRUNCATE "Collection", "Trajectory" CASCADE`;
  const { id } = await db().collection.create({ data: { name: "runs" } });
  const stamp = scoringStamp(await loadScoring());
  const numbered = sql`(
    SELECT n, n / ${attempts}::int AS task, n - (n % ${COPY_EVERY}::int = 1)::int AS run FROM generate_series(0, ${runs - 1}::int) n) numbered`;
  await db().$executeRaw`
    INSERT INTO "Trajectory" (id, name, source, format, outcome, "splitGroup", "contextHash", "lacksOriginal", "secretCount",
      "turnCount", task, "givenTask", repository, "givenRepository", "statementHash", quality, weight, profile, "scoredWith",
      "commandCount", "editCount", "checkedEditCount", "behaviorCounts")
    SELECT left(md5(n::text), 16), 'run ' || n, 'runs/' || n, 'mini', CASE WHEN run % 5 < 3 THEN 'resolved' ELSE 'unresolved' END::"Outcome",
      '', md5(n::text), false, 0, ${STEPS}, name, name, repository, repository, md5(name), 0.5, 1, '', ${stamp}, ${STEPS}, 3, 3,
      CASE WHEN n % 17 = 0 THEN '{"edited-tests": 1}' ELSE '{}' END::jsonb
    FROM ${numbered}, concat('owner__repo-', task) name, concat('owner/repo', task % 120) repository`;
  await db().$executeRaw`
    INSERT INTO "TrajectoryText" ("trajectoryId", task, closing, secrets, submission, sketch)
    SELECT left(md5(n::text), 16), 'Fix it.', '[]', '[]', repeat('+    return ' || run % 3 || E'\\n', 100), (
      SELECT string_agg(concat_ws('.', left(own, 7), substr(act, 8, 7), right(act, 7)), ' ')
      FROM generate_series(1, ${STEPS}::int) step, md5(run || ' ' || step) own,
        coalesce(CASE WHEN step % 2 = 0 THEN md5(task || '/' || step) END, own) act)
    FROM ${numbered}`;
  await db().$executeRaw`
    INSERT INTO "CollectionTrajectory" ("collectionId", "trajectoryId") SELECT ${id}::int, id FROM "Trajectory"`;
  await db().$executeRaw`ANALYZE`;
}

async function measureDuplicates(runs: number, attempts: number): Promise<void> {
  await populate(runs, attempts);
  const found = await timed(`Find duplicates, ${attempts} runs a task`, () => compareNewRuns());
  const planted = Math.ceil((runs - 1) / COPY_EVERY);
  if (found !== planted) throw new Error(`It found ${found} of ${planted} duplicates.`);
}

async function measureCollection(runs: number): Promise<void> {
  const request = collectionRequestSchema.parse({
    name: "best",
    selection: { collection: "runs" },
    recommended: true,
    perRepository: Math.ceil(runs / 400),
    max: Math.ceil(runs / 5),
  });
  await timed("Preview", () => previewCollection(request));
  const { parts } = await timed("Make", () => makeCollection(request));
  await timed("Make again", () => remakeCollection("best"));
  await timed("Show", () => getMadeCollection("best"));
  await timed("Count a step", () => countTurns({ where: `step:${parts[0]?.funnel.dropped[0]?.step}` }));
}

async function timed<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
  const start = performance.now();
  const result = await work();
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
  return result;
}

const home = mkdtempSync(path.join(tmpdir(), "filmroom-bench-"));
const server = values.database === "server" ? startPostgres() : undefined;
Object.assign(process.env, { FILMROOM_HOME: home, DATABASE_URL: server?.url ?? "" });
const database = await openDatabase();
try {
  for (const runs of [Math.ceil(Number(values.runs) / 5), Number(values.runs)]) {
    console.log(`${runs} runs, ${values.database} database, load average ${loadavg()[0]?.toFixed(1)}`);
    await measureDuplicates(runs, 500);
    await measureDuplicates(runs, 8);
    await measureCollection(runs);
  }
} finally {
  await database.close();
  server?.stop();
  rmSync(home, { recursive: true, force: true });
}
