import { z } from "zod";
import type { Finding } from "../checks/finding";
import { findingsSchema } from "../checks/stored";
import { db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import type { JobType } from "../platform/jobs/job-type";
import { createJob, type JobRunner } from "../platform/jobs/queue";
import { jobInput } from "../platform/jobs/read-jobs";
import { endpointOf } from "../platform/llm/providers";
import { ordinalSchema, rewriteTextSchema, turnRefSchema } from "../trajectory/inputs";
import type { RewriteText } from "../trajectory/rewrite-text";
import { selectionSchema, type Selection } from "../trajectory/selection";
import { inUse } from "../trajectory/selection-sql";
import type { TurnRef } from "../trajectory/status";
import { getRecipe, recipeLabel, type Recipe } from "./recipes";

const common = z.object({ selection: selectionSchema, recipeIds: z.array(ordinalSchema).min(1).max(2) });

export const pilotRequestSchema = common.extend({ size: z.int().min(1).max(50) });

const inputSchema = common.extend({ turns: z.array(turnRefSchema) });

/** Tries recipes on a few turns. Its results are kept apart, and replace no rewrite. */
export const pilotJob: JobType<z.infer<typeof inputSchema>, Record<string, never>> = {
  kind: "pilot",
  unit: "calls",
  input: inputSchema,
  result: z.strictObject({}),
};

export async function startPilot(
  { selection, size, ...request }: z.infer<typeof pilotRequestSchema>,
  runner: JobRunner,
): Promise<string> {
  const recipeIds = [...new Set(request.recipeIds)];
  const recipes = await Promise.all(recipeIds.map((id) => getRecipe({ id })));
  for (const recipe of recipes) await endpointOf(recipe);
  // Spread by a hash and not by chance, so that the next pilot of this selection gets the same turns.
  const turns = await db().$queryRaw<TurnRef[]>`
    SELECT s."trajectoryId", s."turnIndex" FROM "Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id
    WHERE ${inUse(selection)} AND s.status <> 'idle' ORDER BY md5(t.id || s."turnIndex") LIMIT ${size}`;
  if (turns.length === 0) throw new FilmroomError("conflict", "No turn in this selection ran a command.");
  const job = {
    title: `Pilot of ${recipes.map(recipeLabel).join(" and ")}`,
    input: { selection, recipeIds, turns: turns.map((turn) => ({ ...turn })) },
    runner,
  };
  return db().$transaction((tx) => createJob(tx, pilotJob, job));
}

export interface PilotAnswer {
  text: RewriteText | null;
  error: string | null;
  findings: Finding[];
  cost: number;
  seconds: number;
}

export interface Pilot {
  selection: Selection;
  recipes: Recipe[];
  /** An answer for each recipe, or undefined where there is none yet. */
  turns: (TurnRef & { answers: (PilotAnswer | undefined)[] })[];
}

export async function loadPilot(jobId: string): Promise<Pilot> {
  const { selection, recipeIds, turns } = await jobInput(pilotJob, jobId);
  const [recipes, results] = await Promise.all([
    Promise.all(recipeIds.map((id) => getRecipe({ id }))),
    db().pilotResult.findMany({ where: { jobId } }),
  ]);
  const answerOf = ({ trajectoryId, turnIndex }: TurnRef, recipeId: number): PilotAnswer | undefined => {
    const result = results.find(
      (one) => one.recipeId === recipeId && one.trajectoryId === trajectoryId && one.turnIndex === turnIndex,
    );
    const text = rewriteTextSchema.safeParse(result?.text).data ?? null;
    return (
      result && {
        text,
        error: result.error,
        findings: findingsSchema.parse(result.findings),
        cost: result.cost,
        seconds: result.seconds,
      }
    );
  };
  const answered = turns.map((turn) => ({ ...turn, answers: recipeIds.map((id) => answerOf(turn, id)) }));
  return { selection, recipes, turns: answered.filter(({ answers }) => answers.some(Boolean)) };
}
