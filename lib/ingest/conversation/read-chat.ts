import { plainMessage, type Command, type Message, type Transcript } from "../../trajectory/turn";
import { buildTranscript, type Event, type Reply } from "./build-transcript";
import type { ChatMessage } from "./chat-message";
import { syntaxOf, type BlockSyntax } from "./command-blocks";
import { returnCodeIn, saysRefused } from "./feedback";
import { commandFromCall } from "./tool-calls";

interface ChatRules {
  /** The scaffold refuses a reply that has no command. */
  commandRequired?: boolean;
  /** The run is known to have ended by submitting. */
  submitted?: boolean;
}

export function submits(text: string): boolean {
  return /COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT/.test(text);
}

/** Reads a list of chat messages, whether its commands are tool calls or blocks in the text. */
export function readChat(all: ChatMessage[], rules: ChatRules = {}): Transcript {
  const messages = all.filter(({ role }) => role !== "exit");
  const replies = messages.filter(({ role }) => role === "assistant");
  // Where there are tool calls, a fence in the text is only a quotation.
  const syntax = replies.some(({ calls }) => calls.length > 0)
    ? null
    : syntaxOf(replies.map(({ text }) => text));

  const events = messages.flatMap((message, position): Event[] => {
    if (message.role === "system") return [{ system: message.text }];
    if (message.role === "user") return seenIn(message, messages[position - 1]).map((saw) => ({ saw }));
    const answer = messages[position + 1];
    const reply = syntax ? textReply(message, syntax) : callReply(message);
    return [{ replied: confirmed(reply, answer, rules) }];
  });
  return buildTranscript(events);
}

function seenIn(
  { text, results, returnCodes, isFormatError }: ChatMessage,
  previous?: ChatMessage,
): Message[] {
  const answers = results.map((result, position) =>
    plainMessage(result.text, {
      callId: result.callId,
      returnCode: returnCodes[position] ?? returnCodeIn(result.text),
    }),
  );
  if (answers.length > 0 && text === "") return answers;
  const notice = isFormatError && previous?.role !== "assistant";
  return [
    ...answers,
    plainMessage(text, {
      notice,
      returnCode: answers.length > 0 ? null : (returnCodes[0] ?? returnCodeIn(text)),
    }),
  ];
}

function textReply({ text, reasoning }: ChatMessage, syntax: BlockSyntax): Reply {
  const blocks = syntax(text);
  // With several blocks the scaffold runs none of them, not the first.
  return { text, reasoning, commands: blocks.length === 1 ? blocks : [], refused: blocks.length > 1 };
}

function callReply({ text, reasoning, calls, actions }: ChatMessage): Reply {
  const commands = calls.map((call, position): Command => {
    const command = commandFromCall(call);
    if (!actions) return command;
    const action =
      actions.find(({ tool_call_id }) => tool_call_id === call.id) ??
      (actions[position]?.tool_call_id ? undefined : actions[position]);
    return action ? { ...command, text: action.command, shell: true } : { ...command, ran: false };
  });
  return { text, reasoning, commands };
}

/** A command counts as run only if what followed bears that out. */
function confirmed(reply: Reply, answer: ChatMessage | undefined, rules: ChatRules): Reply {
  const complained = answer?.role === "user" && (answer.isFormatError || saysRefused(answer.text));
  const refused =
    reply.refused === true || complained || (rules.commandRequired === true && reply.commands.length === 0);
  // A submit ends the run, so it is the one command that nothing answers.
  const wasCutOff = !answer && !rules.submitted && !reply.commands.some(({ text }) => submits(text));
  const commands =
    refused || wasCutOff ? reply.commands.map((command) => ({ ...command, ran: false })) : reply.commands;
  return { ...reply, refused, commands };
}
