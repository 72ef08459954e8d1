import { db, sql, type Sql } from "../../platform/db/client";
import { listRecipes, recipeLabel, type Recipe } from "../../recipes/recipes";
import { shareOf, type Share } from "../../stats/binomial";
import type { RewriteText } from "../../trajectory/model/rewrite-text";
import type { RewriteRef } from "../../trajectory/model/status";
import type { Selection } from "../../trajectory/selection/selection";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { isSameVersion } from "../../turns/conditions";
import { answersAbout, BLIND_VERDICTS, hasAsExample } from "./blind-verdicts";

/** One version of a judge against the reviewers. */
export interface Confusion {
  recipeId: number;
  label: string;
  /** Of the rewrites that a reviewer found faulty, those that the judge faulted and those that it passed. */
  caught: Share;
  missed: Share;
  /** The same, of those that a reviewer approved. */
  falseAlarms: Share;
  cleared: Share;
}

export interface Disagreement extends RewriteRef {
  trajectoryName: string;
  text: RewriteText;
  reviewer: string;
  /** Null if the reviewer approved. */
  defect: string | null;
  note: string | null;
  /** The newest judge that has answered. */
  recipeId: number;
  judge: string;
  /** What it faulted, or the reason that it saw in a rewrite that it passed. */
  faults: string[];
  reason: string | null;
  /** The judge whose latest version has this turn as an example. */
  exampleOf: string | null;
}

export interface JudgeReport {
  blindVerdicts: number;
  /** Newest first. */
  judges: Confusion[];
  /** The latest few. */
  disagreements: Disagreement[];
  disagreementCount: number;
}

const MAX_DISAGREEMENTS = 50;

const judgeLabel = (recipe: Recipe): string =>
  recipe.kind === "judge" ? recipeLabel(recipe) : `The model of ${recipeLabel(recipe)}`;

export async function reportJudge(selection: Selection): Promise<JudgeReport> {
  const verdicts = sql`(SELECT b.*, t.title FROM ${BLIND_VERDICTS} b JOIN "Trajectory" t ON t.id = b."trajectoryId" WHERE ${isSelected("t", selection)})`;
  const recipes = await listRecipes();
  const [[{ count }], judges, disagreements] = await Promise.all([
    db().$queryRaw<[{ count: number }]>`SELECT count(*)::int FROM ${verdicts} b`,
    confusionsOn(verdicts, recipes),
    listDisagreements(verdicts, recipes),
  ]);
  return {
    blindVerdicts: count,
    judges: judges.filter(({ caught, cleared }) => caught.of + cleared.of > 0),
    ...disagreements,
  };
}

/** One for each recipe. `verdicts` are rows of `BLIND_VERDICTS`, and a judge is never measured on its own examples. */
export async function confusionsOn(verdicts: Sql, recipes: Recipe[]): Promise<Confusion[]> {
  const cells = await db().$queryRaw<
    { recipeId: number; isFaulty: boolean; passed: boolean; count: number }[]
  >`
    SELECT a."recipeId", b.defect IS NOT NULL AS "isFaulty", a.passed, count(*)::int
    FROM ${verdicts} b, LATERAL ${answersAbout("b")} a JOIN "Recipe" k ON k.id = a."recipeId"
    WHERE NOT ${hasAsExample("k", "b")} GROUP BY 1, 2, 3`;
  return recipes.map((recipe) => {
    const count = (isFaulty: boolean, passed: boolean): number =>
      cells.find(
        (cell) => cell.recipeId === recipe.id && cell.isFaulty === isFaulty && cell.passed === passed,
      )?.count ?? 0;
    const share = (isFaulty: boolean, passed: boolean): Share =>
      shareOf(count(isFaulty, passed), count(isFaulty, true) + count(isFaulty, false));
    return {
      recipeId: recipe.id,
      label: judgeLabel(recipe),
      caught: share(true, false),
      missed: share(true, true),
      falseAlarms: share(false, false),
      cleared: share(false, true),
    };
  });
}

async function listDisagreements(
  verdicts: Sql,
  recipes: Recipe[],
): Promise<Pick<JudgeReport, "disagreements" | "disagreementCount">> {
  const rows = await db().$queryRaw<(Omit<Disagreement, "judge"> & { total: number })[]>`
    SELECT b."trajectoryId", b."turnIndex", b.version, b.title AS "trajectoryName", b.reviewer, b.defect, b.note,
      jsonb_build_object('obs', r.obs, 'thought', r.thought, 'act', r.act) AS text,
      a."recipeId", a.faults, a.reason, count(*) OVER ()::int AS total,
      (SELECT concat(k.name, ' v', k.version) FROM "Recipe" k WHERE ${hasAsExample("k", "b")}
        AND NOT EXISTS (SELECT FROM "Recipe" WHERE name = k.name AND version > k.version) ORDER BY k.id DESC LIMIT 1) AS "exampleOf"
    FROM ${verdicts} b JOIN "Rewrite" r ON ${isSameVersion("r", "b")},
      LATERAL (SELECT * FROM ${answersAbout("b")} a ORDER BY "recipeId" DESC LIMIT 1) a
    WHERE a.passed = (b.defect IS NOT NULL) ORDER BY b."createdAt" DESC LIMIT ${MAX_DISAGREEMENTS}`;
  const labels = new Map(recipes.map((recipe) => [recipe.id, judgeLabel(recipe)]));
  return {
    disagreements: rows.map(({ total, ...row }) => ({
      ...row,
      judge: labels.get(row.recipeId) ?? "The judge",
    })),
    disagreementCount: rows[0]?.total ?? 0,
  };
}
