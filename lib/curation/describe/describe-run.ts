import { ANALYSIS_VERSION } from "../../behavior/settings";
import { isReadableId } from "../../trajectory/model/titles";
import { sizesOf, type SizedRun } from "./sizes";
import { ownTaskOf, taskAlone, type OwnTask } from "./task";
import { titlesOf, type TitleClues } from "./title";

/** Raise it when a stored run's task, title, sizes or sketch would come out differently. */
const RULES_VERSION = 3;

/** When either rises, one job brings stored trajectories up to date. */
export const DESCRIPTION_VERSION = RULES_VERSION + ANALYSIS_VERSION;

type Run = SizedRun & { taskId?: string | null };

/** The columns that say what a run worked on, and how large it is. */
export function describeRun(run: Run, origin: TitleClues) {
  const own = ownTaskOf({ ...origin, text: run.task, taskId: run.taskId });
  return {
    ...own,
    ...taskAlone(own),
    ...titlesOf(run, own.givenTask, origin),
    ...sizesOf(run),
    describedWith: DESCRIPTION_VERSION,
    isCompared: false,
  };
}

export type Description = ReturnType<typeof describeRun>;

/** An id can come from a file beside the source, or from another record of the run, so a later reading never takes it away. */
export function withEarlierTask(
  description: Description,
  earlier: Omit<OwnTask, "statementHash">,
): Description {
  const own = {
    givenTask: earlier.givenTask ?? description.givenTask,
    givenRepository: earlier.givenRepository ?? description.givenRepository,
    statementHash: description.statementHash,
  };
  const isNew = own.givenTask !== description.givenTask;
  const title = isNew && own.givenTask && isReadableId(own.givenTask) ? own.givenTask : description.title;
  return { ...description, ...own, ...taskAlone(own), title };
}
