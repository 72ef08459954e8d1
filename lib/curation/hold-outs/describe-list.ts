import { formatCount, plural } from "../../platform/text/plural";
import type { HeldOutTasks } from "./held-out-lists";

/** For the page and the command alike. */
export function describeHeldOutTasks({
  name,
  tasks,
  matchedTasks,
  trajectories,
  unmatched,
}: HeldOutTasks): string {
  const more = tasks - matchedTasks - unmatched.length;
  // A mistyped id holds nothing out.
  const missed =
    unmatched.length > 0
      ? ` No stored trajectory has the task ${unmatched.join(", ")}${more > 0 ? ` or ${formatCount(more)} more` : ""}.`
      : "";
  const covered =
    trajectories > 0
      ? `It covers ${plural(trajectories, "trajectory")} of ${plural(matchedTasks, "task")}, and any imported later.${missed}`
      : "No stored trajectory has one of these ids as its task. Any imported later will be held out.";
  return `"${name}" holds out ${plural(tasks, "task")}. ${covered}`;
}
