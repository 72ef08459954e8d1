import { SUBMIT, textRun } from "./runs";

const PATCH = "--- a/src/form.py\n+++ b/src/form.py\n@@ -1 +1 @@\n-a\n+b\n";

/** A mark is + for resolved, - for unresolved, ? for no outcome and ! for unresolved because the model's server was away. */
export function evaluationRuns(model: string, marksByTask: Record<string, string>, attempt = "") {
  return Object.entries(marksByTask).flatMap(([task, marks]) =>
    [...marks].map((mark, repeat) => {
      const step = {
        thought: `Try ${repeat}${attempt} of ${model}.`,
        command: "sed -i 's/a/b/' src/form.py",
      };
      const run = textRun([step, SUBMIT], { model, task: `Fix ${task.toLowerCase()}` });
      const exit_status = mark === "!" ? "ServiceUnavailableError" : "Submitted";
      const info = { ...run.info, exit_status, submission: PATCH };
      return { ...run, info, instance_id: task, resolved: mark === "?" ? undefined : mark === "+" };
    }),
  );
}

/** Tasks `owner__repository-1` and onwards, each with the next of the marks between spaces. */
export const tasksOf = (repository: string, marks: string): Record<string, string> =>
  Object.fromEntries(marks.split(" ").map((mark, at) => [`${repository}-${at + 1}`, mark]));
