import { db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { viewThought, type ThoughtView } from "../../review/display/message-view";
import { listTrajectories } from "../../trajectory/list-trajectories";
import { isReadableId } from "../../trajectory/model/titles";
import type { TrajectoryRow } from "../../trajectory/model/trajectory-row";
import { formatTerm, termFor } from "../../trajectory/selection/query";
import { statementOf } from "../describe/statement";

const MAX_RUNS = 200;

export interface TaskRuns {
  runs: TrajectoryRow[];
  hasMore: boolean;
  /** The query that selects them all. */
  where: string;
}

/** By model, without duplicates. */
export async function listRunsOf(task: string): Promise<TaskRuns> {
  const where = `${formatTerm(termFor("task", task))} -is:duplicate`;
  const { rows, hasNext } = await listTrajectories({ where }, { size: MAX_RUNS, sort: "model" });
  return { runs: rows, hasMore: hasNext, where };
}

export interface Task extends TaskRuns {
  title: string;
  repository: string | null;
  /** Null if no run records it. */
  statement: { trajectoryId: string; text: ThoughtView } | null;
}

export async function getTask(id: string): Promise<Task> {
  const found = await listRunsOf(id);
  const { runs } = found;
  const [first] = runs;
  if (!first?.task) throw new FilmroomError("not-found", `There is no task "${id}".`);
  const trajectoryId = (runs.find(({ headline }) => headline !== null) ?? first).id;
  const text = await db().trajectoryText.findUnique({ where: { trajectoryId }, select: { task: true } });
  const statement = statementOf(text?.task ?? "");
  return {
    ...found,
    title: isReadableId(first.task) ? first.task : first.title,
    repository: runs.find(({ repository }) => repository)?.repository ?? null,
    statement: statement ? { trajectoryId, text: viewThought(statement) } : null,
  };
}
