import { db, sql, type Sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { jobInput } from "../../platform/jobs/read-jobs";
import { getRecipe } from "../../recipes/recipes";
import type { Selection } from "../../trajectory/selection/selection";
import { isInUse, isSelected } from "../../trajectory/selection/selection-sql";
import { isLabelledByOthers, isUsable } from "./answer-labels";
import {
  TRIAL_SIZE,
  type Answer,
  type AnswerValue,
  type AskedQuestion,
  type QuestionSummary,
} from "./question";
import { askJob, awaitsAnswer } from "./start-ask";

/** The answers behind today's labels. */
const answersWhere = (condition: Sql): Sql => sql`
  SELECT t.id AS "trajectoryId", t.name AS "trajectoryName", t.title AS "trajectoryTitle", q.name, q.text AS question, q.model,
    a.value::text AS answer, a.reason, a."turnIndex" AS turn, a."isShortened" AS shortened
  FROM "Answer" a JOIN "Question" q ON q.id = a."questionId" JOIN "Trajectory" t ON t.id = a."trajectoryId"
  WHERE a."labelName" IS NOT NULL AND ${isUsable("a", "t")} AND ${condition}`;

export function answersAbout(trajectoryId: string): Promise<Answer[]> {
  return db().$queryRaw<Answer[]>`${answersWhere(sql`t.id = ${trajectoryId}`)} ORDER BY q.name`;
}

/** In the order of their trajectories' ids. `after` is such an id. */
export function listAnswers(
  name: string,
  selection: Selection,
  { limit, after = "" }: { limit: number; after?: string },
): Promise<Answer[]> {
  const condition = sql`a."labelName" = ${name} AND ${isSelected("t", selection)} AND t.id > ${after}`;
  return db().$queryRaw<Answer[]>`${answersWhere(condition)} ORDER BY t.id LIMIT ${limit}::int`;
}

export function listQuestions(): Promise<AskedQuestion[]> {
  return db().$queryRaw<AskedQuestion[]>`
    SELECT DISTINCT ON (q.name) q.name, q.text AS question, count(*)::int AS answers
    FROM "Answer" a JOIN "Question" q ON q.id = a."questionId" WHERE a."labelName" IS NOT NULL
    GROUP BY q.name, q.text ORDER BY q.name, answers DESC`;
}

type Counts = Record<AnswerValue | "labelledByOthers" | "remaining", number>;

/** Of a job's question and selection, whichever jobs gave the answers. */
export async function summarizeQuestion(jobId: string): Promise<QuestionSummary> {
  if ((await db().job.count({ where: { id: jobId, kind: askJob.kind } })) === 0)
    throw new FilmroomError("not-found", `There is no job ${jobId} that asks a question.`);
  const { questionId, selection, recipeId, name } = await jobInput(askJob, jobId);
  const counted = (condition: Sql): Sql => sql`count(*) FILTER (WHERE ${condition})::int`;
  const labelled = (value: AnswerValue): Sql => counted(sql`t.labels ->> ${name}::text = ${value}`);
  // An answer can take its trajectory out of a selection such as label.NAME:unsure.
  const isToRead = sql`q.id = ${questionId} AND (a."jobId" = ${jobId} OR ${isInUse("t", selection)})`;
  const [[{ yes, no, unsure, ...counts }], { _avg: mean }, failures, answers, { price }] = await Promise.all([
    db().$queryRaw<[Counts]>`
      SELECT ${labelled("yes")} AS yes, ${labelled("no")} AS no, ${labelled("unsure")} AS unsure,
        ${counted(isLabelledByOthers("t", name))} AS "labelledByOthers",
        ${counted(awaitsAnswer("t", { id: questionId, name }))} AS remaining
      FROM "Trajectory" t WHERE ${isInUse("t", selection)}`,
    db().answer.aggregate({ where: { questionId, error: null }, _avg: { cost: true } }),
    db().$queryRaw<QuestionSummary["failures"]>`
      SELECT error, count(*)::int AS trajectories FROM "Answer"
      WHERE "questionId" = ${questionId} AND "jobId" = ${jobId} AND error IS NOT NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 20`,
    db().$queryRaw<Answer[]>`
      SELECT * FROM (${answersWhere(isToRead)} ORDER BY a."jobId" <> ${jobId}, md5(t.id) LIMIT ${TRIAL_SIZE}::int) sample
      ORDER BY array_position('{yes,unsure,no}', answer), "trajectoryTitle", "trajectoryName"`,
    getRecipe({ id: recipeId }),
  ]);
  const remainingCost = price && mean.cost !== null ? mean.cost * counts.remaining : null;
  return { labels: { yes, no, unsure }, ...counts, remainingCost, failures, answers };
}
