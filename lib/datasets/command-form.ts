import type { Command } from "../trajectory/turn";
import type { SampleTurn, Unmeasured } from "./sample";

const BASH_TOOL = {
  type: "function",
  function: {
    name: "bash",
    description: "Runs a shell command.",
    parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
  },
};

/** A tool that is not a shell, which no bash fence could stand for. */
export function otherToolIn({ turns }: Unmeasured): string | undefined {
  return turns.flatMap(({ commands }) => commands).find(({ shell, form }) => !shell && form.kind === "call")
    ?.tool;
}

/** Each call becomes a fenced block after its reply, and its result a user message. */
export function asFenced<Sample extends Unmeasured>(sample: Sample): Sample {
  const turns = sample.turns.map((turn): SampleTurn => {
    const blockOf = ({ shell, text }: Command): string => `\`\`\`${shell ? "bash" : "tool"}\n${text}\n\`\`\``;
    const blocks = turn.commands.filter(({ form }) => form.kind === "call").map(blockOf);
    const commands = turn.commands.map((one): Command =>
      one.form.kind === "call" ? { ...one, form: { kind: "block", block: blockOf(one) } } : one,
    );
    return { ...turn, commands, reply: [turn.reply, ...blocks].filter(Boolean).join("\n\n") };
  });
  return { ...sample, tools: null, turns };
}

/** Each fenced shell command that ran becomes a call of a `bash` tool. A refused reply stays the text that it was. */
export function asToolCalls<Sample extends Unmeasured>(sample: Sample): Sample {
  let awaited: string | undefined;
  const turns = sample.turns.map((turn): SampleTurn => {
    const resultAt = turn.observation.findIndex(({ notice }) => !notice);
    const observation = turn.observation.map((message, at) =>
      awaited && at === resultAt ? { ...message, callId: awaited } : message,
    );
    let { reply } = turn;
    awaited = undefined;
    const commands = turn.commands.map((command, at): Command => {
      if (command.form.kind !== "block" || !command.shell || !command.ran) return command;
      const blockAt = reply.lastIndexOf(command.form.block);
      if (blockAt >= 0)
        reply = (reply.slice(0, blockAt) + reply.slice(blockAt + command.form.block.length)).trim();
      awaited = `call_${turn.index}_${at}`;
      return {
        ...command,
        tool: "bash",
        form: { kind: "call", id: awaited, arguments: JSON.stringify({ command: command.text }) },
      };
    });
    return { ...turn, observation, reply, commands };
  });
  return { ...sample, tools: sample.tools ?? JSON.stringify([BASH_TOOL]), turns };
}
