import { chatOf, type Chat } from "../../samples/chat";
import { asFenced, hasAny, isCall } from "../../samples/command-form";
import type { Sample, SampleTurn } from "../../samples/sample";
import type { ExportFormatSpec } from "./format";
import { MESSAGES_FEATURES, toMessagesRow } from "./messages";

/** Only the model's chat template tells the trainer whether it can use tool calls, so a row has both forms. */
export const filmroom: ExportFormatSpec = {
  label: "Filmroom's trainer",
  carriesWeights: true,
  // The trainer joins a divided sample's rows only if they follow one another, so none may move.
  keepsOrder: true,
  rows(sample) {
    const row = {
      ...toMessagesRow(sample),
      ...chatWithCommands(sample),
      ...(hasAny(sample, isCall) && { fenced: chatWithCommands(asFenced(sample)) }),
    };
    return [row];
  },
  features: [...MESSAGES_FEATURES, { name: "fenced", dtype: "json" }],
  usage:
    "These are `messages` rows, in which each reply also lists the `commands` in its text. A row with tool calls has a `fenced` copy.",
};

function chatWithCommands(sample: Sample): Chat {
  const { messages, tools } = chatOf(sample);
  const commands = sample.turns.map(commandsInText);
  return {
    tools,
    messages: messages.map((one) =>
      one.role === "assistant" ? { ...one, commands: commands.shift() } : one,
    ),
  };
}

function commandsInText({ commands, reply }: SampleTurn): string[] {
  return commands.flatMap(({ form, text }) => {
    if (form.kind === "call") return [];
    // A block of tags or JSON does not hold its command's text as it is.
    return form.block.includes(text) || !reply.includes(form.block) ? text : form.block;
  });
}
