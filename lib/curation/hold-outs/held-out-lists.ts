// Tasks and repositories whose every run is held out, whenever it is imported. `isHeldOut` reads them.
import { z } from "zod";
import { db, sql, type Sql } from "../../platform/db/client";
import { FilmroomError, parseInput } from "../../platform/errors";
import { isHeldOut } from "../../trajectory/selection/conditions";
import { listOverlaps, overlapSchema } from "./dataset-overlap";

export const listNameSchema = z
  .string()
  .trim()
  .min(1, "A list needs a name.")
  .max(200, "A list's name can have at most 200 characters.");

/** Also as its address on GitHub, or as SWE-bench's ids spell it. */
const repositorySchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(300, "A repository's name can have at most 300 characters.")
  .transform((name) =>
    name
      .replace(/^(https?:\/\/|git@)?(www\.)?github\.com[/:]([^/]+\/[^/?#]+).*/, "$3")
      .replace(/(\.git)?\/?$/, "")
      .replace(/^([^/]+?)__([^/]+)$/, "$1/$2"),
  )
  .refine((name) => /^[^\s/,:]+(\/[^\s/,:]+)+$/.test(name), {
    error: ({ input }) =>
      `${JSON.stringify(input)} is not a repository. Give its owner too, as in django/django.`,
  });

export const repositoriesSchema = z.array(z.string()).min(1, "Name a repository.").max(10_000);

const taskListSchema = z.object({
  name: z.string(),
  tasks: z.int(),
  matchedTasks: z.int().describe("Those of its tasks that have a stored trajectory"),
  trajectories: z.int(),
});
type TaskList = z.infer<typeof taskListSchema>;

export const heldOutRepositorySchema = z.object({ name: z.string(), trajectories: z.int() });
type HeldOutRepository = z.infer<typeof heldOutRepositorySchema>;

export const holdOutsSchema = z.object({
  trajectories: z.int().describe("All that are held out, for any reason"),
  lists: z.array(taskListSchema),
  repositories: z.array(heldOutRepositorySchema),
  datasets: z.array(overlapSchema).describe("Frozen datasets that train on what is now held out"),
});
export type HoldOuts = z.infer<typeof holdOutsSchema>;

const MAX_NAMED = 5;

export const heldOutTasksSchema = taskListSchema.extend({
  added: z.int().describe("Tasks new to the list"),
  unmatched: z.array(z.string()).describe(`Up to ${MAX_NAMED} of its tasks that have no stored trajectory`),
});
export type HeldOutTasks = z.infer<typeof heldOutTasksSchema>;

// Lowered by the database, as a trajectory's task is when the two are compared.
const lowered = (names: string[]): Sql =>
  sql`SELECT DISTINCT lower(name) AS name FROM unnest(${names}::text[]) name`;

/** Makes the list, or adds to it. */
export async function holdOutTasks(list: string, tasks: string[]): Promise<HeldOutTasks> {
  const added = await db().$executeRaw`
    INSERT INTO "HeldOutTask" (task, list) SELECT name, ${list} FROM (${lowered(tasks)}) given ON CONFLICT DO NOTHING`;
  // Without statistics, a long list would be searched once for each trajectory as if it were short.
  await db().$executeRaw`ANALYZE "HeldOutTask"`;
  const unmatched = await db().$queryRaw<{ task: string }[]>`
    SELECT task FROM "HeldOutTask" WHERE list = ${list} EXCEPT SELECT lower(task) FROM "Trajectory" ORDER BY 1 LIMIT ${MAX_NAMED}`;
  return { ...(await getTaskList(list)), added, unmatched: unmatched.map(({ task }) => task) };
}

/** Takes these tasks off the list, or all of them. Another list may still hold them. Returns how many it took off. */
export async function releaseTasks(list: string, tasks?: string[]): Promise<number> {
  await getTaskList(list);
  const isGiven = tasks ? sql`task IN (${lowered(tasks)})` : sql`true`;
  return db().$executeRaw`DELETE FROM "HeldOutTask" WHERE list = ${list} AND ${isGiven}`;
}

export async function holdOutRepositories(given: string[]): Promise<HeldOutRepository[]> {
  const names = new Set(given.map((name) => parseInput(repositorySchema, name)));
  const data = [...names].map((repository) => ({ repository }));
  await db().heldOutRepository.createMany({ data, skipDuplicates: true });
  return (await listRepositories()).filter(({ name }) => names.has(name));
}

export async function releaseRepositories(given: string[]): Promise<number> {
  const names = given.map((name) => parseInput(repositorySchema, name));
  const held = new Set((await db().heldOutRepository.findMany()).map(({ repository }) => repository));
  const unknown = names.find((name) => !held.has(name));
  if (unknown) throw new FilmroomError("not-found", `The repository ${unknown} is not held out.`);
  return (await db().heldOutRepository.deleteMany({ where: { repository: { in: names } } })).count;
}

export async function listHoldOuts(): Promise<HoldOuts> {
  const [[{ trajectories }], lists, repositories, datasets] = await Promise.all([
    db().$queryRaw<[{ trajectories: number }]>`
      SELECT count(*)::int AS trajectories FROM "Trajectory" t WHERE ${isHeldOut("t")}`,
    listTaskLists(),
    listRepositories(),
    listOverlaps(),
  ]);
  return { trajectories, lists, repositories, datasets };
}

async function getTaskList(name: string): Promise<TaskList> {
  const lists = await listTaskLists();
  const list = lists.find((one) => one.name === name);
  if (list) return list;
  const choices = lists.length > 0 ? ` Choose from: ${lists.map((one) => one.name).join(", ")}.` : "";
  throw new FilmroomError("not-found", `There is no held-out list "${name}".${choices}`);
}

function listTaskLists(): Promise<TaskList[]> {
  return db().$queryRaw`
    SELECT list AS name, count(*)::int AS tasks, count(runs)::int AS "matchedTasks", coalesce(sum(runs), 0)::int AS trajectories
    FROM "HeldOutTask" LEFT JOIN (SELECT lower(task) AS task, count(*) AS runs FROM "Trajectory" GROUP BY 1) stored USING (task)
    GROUP BY list ORDER BY list`;
}

function listRepositories(): Promise<HeldOutRepository[]> {
  return db().$queryRaw`
    SELECT repository AS name, coalesce(runs, 0)::int AS trajectories FROM "HeldOutRepository"
    LEFT JOIN (SELECT lower(repository) AS repository, count(*) AS runs FROM "Trajectory" GROUP BY 1) stored USING (repository)
    ORDER BY repository`;
}
