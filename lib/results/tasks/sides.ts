// Finds the runs that a model's name, or a query, stands for.
import { db, sql, type Sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import type { Outcome } from "../../platform/db/generated/client";
import type { Risk } from "../../trajectory/model/behavior";
import { isHeldOut } from "../../trajectory/selection/conditions";
import { nearest } from "../../trajectory/selection/field-kinds";
import { findField } from "../../trajectory/selection/fields";
import { requireKnownNames } from "../../trajectory/selection/known-names";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { loadMerges } from "../tournaments/model-names";
import { modelName } from "../tournaments/tournament";

const MAX_LISTED_MODELS = 40;

export interface Side {
  name: string;
  /** On the alias `t`. */
  condition: Sql;
  /** Recorded names that it leaves out, though they differ from its own only in their prefix. */
  lookalikes: string[];
}

export interface Run {
  id: string;
  model: string | null;
  /** Null for a game's round too. */
  task: string | null;
  headline: string | null;
  repository: string | null;
  outcome: Outcome | null;
  exitStatus: string | null;
  cost: number | null;
  turns: number;
  droppedReplies: number;
  isDuplicate: boolean;
  heldOut: boolean;
  /** How often each occurs, without those that someone has cleared. */
  counts: Partial<Record<Risk, number>>;
}

/**
 * The models that have a run outside games. It steps through the index, a model at a time. With `=` in place of the range and
 * its order, the planner would scan the table for each model's first run.
 */
export async function recordedModels(): Promise<string[]> {
  const rows = await db().$queryRaw<{ found: string }[]>`
    WITH RECURSIVE models (found) AS (
      SELECT min(model) FROM "Trajectory"
      UNION ALL SELECT (SELECT min(model) FROM "Trajectory" WHERE model > found) FROM models WHERE found IS NOT NULL)
    SELECT found FROM models, LATERAL (
      SELECT FROM "Trajectory" WHERE model BETWEEN found AND found AND round IS NULL ORDER BY model LIMIT 1) run`;
  return rows.map(({ found }) => found);
}

/** A recorded name stands for itself, and any other for those that end like it. Either brings the names merged with it. */
export async function modelsNamed(name: string, recorded: string[]): Promise<string[]> {
  const merges = await loadMerges();
  const mergedName = (model: string): string => merges.get(modelName(model)) ?? modelName(model);
  const matches = [
    (model: string) => model === name,
    (model: string) => `/${model}`.toLowerCase().endsWith(`/${name}`.toLowerCase()),
    (model: string) => modelName(model) === modelName(name),
  ];
  const own = matches.map((match) => recorded.filter(match)).find((found) => found.length > 0) ?? [];
  const merged = recorded.filter(
    (model) => modelName(model) !== modelName(name) && mergedName(model) === mergedName(name),
  );
  return [...new Set([...own, ...merged])];
}

/** Names such as `qwen3:8b` have a colon too, so a query must start with a field. */
const isQuery = (name: string): boolean =>
  findField(/^-?([^\s:]+):/.exec(name)?.[1]?.toLowerCase() ?? "") !== undefined;

export async function findSide(name: string): Promise<Side> {
  const recorded = await recordedModels();
  if (isQuery(name) && !recorded.includes(name)) {
    await requireKnownNames({ where: name });
    return { name, condition: isSelected("t", { where: name }), lookalikes: [] };
  }
  const models = await modelsNamed(name, recorded);
  if (models.length === 0) throw unknownModel(name, recorded);
  return {
    name,
    condition: sql`t.model = ANY(${models}::text[])`,
    lookalikes: recorded.filter((model) => modelName(model) === modelName(name) && !models.includes(model)),
  };
}

function unknownModel(name: string, recorded: string[]): FilmroomError {
  const meant = nearest(name, recorded);
  const more = recorded.length > MAX_LISTED_MODELS ? `, and ${recorded.length - MAX_LISTED_MODELS} more` : "";
  const sentences = [
    `There is no run of a model "${name}".`,
    meant && `Did you mean ${meant}?`,
    recorded.length > 0 && `The models are: ${recorded.slice(0, MAX_LISTED_MODELS).join(", ")}${more}.`,
    "For runs that record no model, give a query such as collection:NAME.",
  ];
  return new FilmroomError("not-found", sentences.filter(Boolean).join(" "));
}

export async function loadRuns({ condition }: Side, where: string | undefined): Promise<Run[]> {
  return db().$queryRaw<Run[]>`
    SELECT t.id, t.model, CASE WHEN t.round IS NULL THEN t.task END AS task, t.headline, t.repository, t.outcome,
      t."exitStatus", t.cost, t."turnCount" AS turns, t."droppedReplyCount" AS "droppedReplies",
      t."duplicateOf" IS NOT NULL AS "isDuplicate",
      ${isHeldOut("t")} AS "heldOut", t."behaviorCounts" - t."clearedRisks" AS counts
    FROM "Trajectory" t WHERE ${condition} AND ${isSelected("t", { where })} ORDER BY t.id`;
}

export const modelsOf = (runs: Pick<Run, "model">[]): string[] =>
  [...new Set(runs.flatMap(({ model }) => model ?? []))].sort();

export interface ModelRow {
  model: string;
  tasks: number;
  scored: number;
  resolved: number;
}

/** What there is to compare, with the models that have most outcomes first. */
export async function listScoredModels(): Promise<ModelRow[]> {
  return db().$queryRaw<ModelRow[]>`
    SELECT model, count(DISTINCT lower(task))::int AS tasks, count(*)::int AS scored,
      count(*) FILTER (WHERE outcome = 'resolved')::int AS resolved
    FROM "Trajectory"
    WHERE model IS NOT NULL AND task IS NOT NULL AND "duplicateOf" IS NULL AND outcome IN ('resolved', 'unresolved')
    GROUP BY model ORDER BY tasks DESC, model`;
}
