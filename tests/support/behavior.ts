import { analyzeTranscript } from "../../lib/behavior/analyze-transcript";
import { profileFor } from "../../lib/behavior/profile";
import type { Run } from "../../lib/behavior/suspect/step";
import type { Risk } from "../../lib/trajectory/model/behavior";
import { plainMessage, type Command, type Message, type Transcript } from "../../lib/trajectory/model/turn";

export const battlesnake = profileFor([], { arena: "BattleSnake", format: "", task: "" });
export const generic = profileFor([], { arena: null, format: "", task: "" });

interface Step {
  run: string | Command[];
  thought?: string;
  output?: string;
  code?: number;
  refused?: boolean;
  notice?: boolean;
}
export type Given = string | Command | Step;

export const shell = (text: string): Command => ({
  tool: "bash",
  text,
  shell: true,
  ran: true,
  form: { kind: "block", block: text },
});
export const action = (text: string): Command => ({
  ...shell(text),
  tool: text.split(/\s/)[0] ?? "",
  shell: false,
});
export const call = (tool: string, given: object): Command => action(`${tool} ${JSON.stringify(given)}`);

export function transcriptOf(given: Given[], task = "Improve it."): Transcript {
  const steps = given.map((one): Step =>
    typeof one === "string" ? { run: one } : "run" in one ? one : { run: [one] },
  );
  const result = (step?: Step): Message[] =>
    step
      ? [plainMessage(step.output ?? "", { returnCode: step.code ?? null, notice: step.notice ?? false })]
      : [];
  const turns = steps.map(({ run, refused = false, thought = "" }, at) => ({
    index: at + 1,
    observation: result(steps[at - 1]),
    reply: thought,
    reasoning: "",
    thought,
    commands: (typeof run === "string" ? [shell(run)] : run).map((command) => ({
      ...command,
      ran: !refused,
    })),
    refused,
    sourceMasked: false,
  }));
  return { system: null, task, turns, closing: result(steps.at(-1)) };
}

export const analyze = (steps: Given[], profile = battlesnake, task?: string) =>
  analyzeTranscript(transcriptOf(steps, task), profile);
export const tagsOf = (...given: Parameters<typeof analyze>) =>
  analyze(...given)
    .map(({ tags }) => tags.join(" "))
    .join(", ");
export const write = (file: string, text: string) => `cat > ${file} <<'EOF'\n${text}\nEOF`;

export const SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";
export const EDIT = "sed -i s/a/b/ main.py";
export const PATCHER = `name = "main.py"\ntext = open(name).read()\nopen(name, "w").write(text.replace("a", "b"))`;
export const FUNCTIONS = "def info():\n  pass\ndef move(state):\n  pass";
export const START_UP = `if __name__ == "__main__":\n  run_server({})`;

/** Each turn that has a risk, with its evidence. */
export function turnsWith(risk: Risk, steps: Given[], facts: Partial<Run> = {}): [number, string][] {
  return analyzeTranscript({ ...transcriptOf(steps), ...facts }, generic).flatMap(({ risks }, at) =>
    risks.filter((one) => one.risk === risk).map(({ evidence }): [number, string] => [at + 1, evidence]),
  );
}
