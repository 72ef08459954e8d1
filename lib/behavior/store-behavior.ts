import { db, sql, table, type Db, type Sql } from "../platform/db/client";
import { insertRows, type RowOf } from "../platform/db/insert-rows";
import { hashOf, idFrom } from "../platform/hash";
import { loadTranscript } from "../trajectory/load-transcript";
import { commandsRun } from "../trajectory/model/turn";
import { analyzeTranscript, risksFound } from "./analyze-transcript";
import { profileFor } from "./profile";
import { penalised, penaltyOf, scoreChecking, traceChecking } from "./quality";
import { countDropped } from "./risks/refusals";
import { scoringStamp, type Scoring } from "./settings";
import type { Run } from "./suspect/step";

/** Everything that is stored of a trajectory's behaviour: columns for its own row, and a row for each turn. */
export function scoreTranscript(
  transcript: Run,
  source: Pick<Run, "arena" | "exitStatus" | "repository"> & { format: string },
  scoring: Scoring,
) {
  const arena = source.arena ?? null;
  const profile = profileFor(scoring.profiles, { arena, format: source.format, task: transcript.task });
  const { format, exitStatus, repository } = source;
  const run = { ...transcript, arena, format, exitStatus, repository };
  const turns = analyzeTranscript(run, profile);
  const checking = traceChecking(turns.map(({ tags }) => tags));
  const { coefficients } = scoring;
  const care = scoreChecking(checking, coefficients);

  const behaviorCounts: Record<string, number> = {};
  // Tags, categories and risks have no name in common, so one tally holds them all.
  const marks = [
    ...turns.flatMap(({ tags, categories }) => [...tags, ...categories]),
    ...risksFound(run, turns),
  ];
  for (const mark of marks) behaviorCounts[mark] = (behaviorCounts[mark] ?? 0) + 1;
  const columns = {
    ...penalised(care, penaltyOf(behaviorCounts, [], turns.length), coefficients),
    profile: profile.name,
    scoredWith: scoringStamp(scoring),
    scoredArena: arena,
    tagsHash: idFrom(hashOf(turns.map(({ tags, files }) => [tags, files]))),
    commandCount: transcript.turns.flatMap(commandsRun).length,
    editCount: checking.edits.length,
    checkedEditCount: checking.edits.filter(({ checkedIn }) => checkedIn !== null).length,
    droppedReplyCount: countDropped(run),
    behaviorCounts,
  };
  return { columns, turns, care, coefficients };
}
export type Scored = ReturnType<typeof scoreTranscript>;

export function behaviorRows(trajectoryId: string, { turns }: Scored): RowOf<"TurnBehavior">[] {
  return turns.map(({ risks, ...turn }, position) => ({
    ...turn,
    trajectoryId,
    turnIndex: position + 1,
    risks: risks.map(({ risk }) => risk),
    evidence: risks.map(({ evidence }) => evidence),
  }));
}

export async function replaceBehavior(tx: Db, id: string, scored: Scored): Promise<void> {
  const [row] = await tx.$queryRaw<{ clearedRisks: string[] }[]>`
    SELECT "clearedRisks" FROM "Trajectory" WHERE id = ${id} FOR NO KEY UPDATE`;
  if (!row) return;
  const { columns, turns, care, coefficients } = scored;
  const penalty = penaltyOf(columns.behaviorCounts, row.clearedRisks, turns.length);
  await tx.trajectory.update({
    where: { id },
    data: { ...columns, ...penalised(care, penalty, coefficients) },
  });
  await tx.turnBehavior.deleteMany({ where: { trajectoryId: id } });
  await tx.$executeRaw(insertRows("TurnBehavior", behaviorRows(id, scored)));
}

/** Whether a trajectory has gained an arena, and so perhaps another profile, since it was scored. */
export const scoreInputsChanged = (trajectory: string): Sql =>
  sql`${table(trajectory)}.arena IS DISTINCT FROM ${table(trajectory)}."scoredArena"`;

/** Its findings read its tags, so `recheckIfInputsChanged` must follow. Give `repository` if it is not stored yet. */
export async function rescoreTrajectory(
  id: string,
  scoring: Scoring,
  repository?: string | null,
): Promise<void> {
  const source = await db().trajectory.findUnique({
    where: { id },
    select: { arena: true, format: true, exitStatus: true, repository: true },
  });
  if (!source) return;
  const facts = { ...source, repository: repository ?? source.repository };
  const scored = scoreTranscript(await loadTranscript(id), facts, scoring);
  await db().$transaction((tx) => replaceBehavior(tx, id, scored));
}
