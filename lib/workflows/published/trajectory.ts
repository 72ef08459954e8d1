// Scripts rely on these fields, from the command and the API alike, so each is named here. They only ever grow.
import { z } from "zod";
import { explainScore } from "../../behavior/read-behavior";
import { answerSchema } from "../../curation/questions/question";
import { answersAbout } from "../../curation/questions/read-answers";
import { loadReviews, type TurnReview } from "../../review/current-rewrites";
import { getTrajectory } from "../../trajectory/list-trajectories";
import { loadTranscript } from "../../trajectory/load-transcript";
import type { TrajectoryRow } from "../../trajectory/model/trajectory-row";
import { commandsRun, executed, observationOf, textOf } from "../../trajectory/model/turn";

const [text, words] = [z.string(), z.array(z.string())];

export const listedTrajectorySchema = z.object({
  id: text,
  source: text,
  format: text,
  model: text.nullable(),
  turns: z.int(),
  quality: z.number(),
  weight: z.number(),
  risks: words,
  name: text,
  cost: z.number().nullable(),
  exitStatus: text.nullable(),
  outcome: text.nullable(),
  tournament: text.nullable(),
  player: text.nullable(),
  round: z.int().nullable(),
  secrets: z.int(),
  duplicateOf: text.nullable(),
  task: text.nullable(),
  repository: text.nullable(),
  labels: z.record(text, z.union([text, z.number(), z.boolean()])),
  note: text.nullable(),
  heldOut: z.boolean(),
  tokens: z.int().nullable(),
  failedCommands: z.int().nullable(),
  patchLines: z.int().nullable(),
  title: text,
});

const rewriteSchema = z.object({
  version: z.int(),
  obs: text,
  thought: text,
  act: text,
  status: text,
  findings: z.array(z.object({ check: text, severity: text, message: text })),
  origin: text,
  author: text.nullable(),
});

const turnSchema = z.object({
  index: z.int(),
  observation: text,
  thought: text,
  commands: words,
  executed: z.boolean(),
  tags: words,
  risks: words,
  rewrite: rewriteSchema.nullable(),
});
export type ShownTurn = z.infer<typeof turnSchema>;

const foundRiskSchema = z.object({
  risk: text,
  cleared: z.boolean(),
  turns: z.array(z.object({ turn: z.int(), evidence: text })),
});

export const shownTrajectorySchema = listedTrajectorySchema.extend({
  turns: z.array(turnSchema),
  foundRisks: z.array(foundRiskSchema),
  answers: z.array(answerSchema),
});

export const listedTrajectory = (row: TrajectoryRow): z.infer<typeof listedTrajectorySchema> =>
  listedTrajectorySchema.parse(row);

export async function showTrajectory(id: string): Promise<z.infer<typeof shownTrajectorySchema>> {
  const row = await getTrajectory(id);
  const [{ turns, task }, reviews, { turns: behavior, risks: foundRisks }] = await Promise.all([
    loadTranscript(id),
    loadReviews(id),
    explainScore(id),
  ]);
  const shown = turns.map((turn) => ({
    index: turn.index,
    observation: textOf(observationOf(turn, task)),
    thought: turn.thought,
    commands: commandsRun(turn).map((command) => command.text),
    executed: executed(turn),
    tags: behavior[turn.index - 1]?.tags ?? [],
    risks:
      behavior[turn.index - 1]?.risks.map(({ risk }) => risk).filter((risk) => row.risks.includes(risk)) ??
      [],
    rewrite: shownRewrite(reviews.get(turn.index)),
  }));
  return { ...listedTrajectory(row), turns: shown, foundRisks, answers: await answersAbout(id) };
}

function shownRewrite(review?: TurnReview): ShownTurn["rewrite"] {
  return review?.rewrite ? rewriteSchema.parse({ ...review.rewrite, status: review.status }) : null;
}
