import type { Command } from "../trajectory/turn";

const OPERATIONS: [RegExp, string][] = [
  [/COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT/, "Submit"],
  [/\bsed -i|\btee\b|\bgit apply\b|\bcat\b[^|]*>/, "Edit"],
  [/\b(pytest|unittest|py_compile|runtests)\b/, "Test"],
  [/\bpython3?\b/, "Analyze"],
];

export function operationOf(commands: Command[]): string {
  const firstLines = commands.map(({ text }) => text.split("\n", 1)[0]).join("\n");
  return OPERATIONS.find(([pattern]) => pattern.test(firstLines))?.[1] ?? "Explore";
}
