import type { Message } from "../../trajectory/turn";
import type { Sample, SampleTurn } from "../sample";

interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

type ChatMessage =
  | { role: "system" | "user"; content: string }
  | { role: "tool"; content: string; tool_call_id: string }
  | {
      role: "assistant";
      content: string;
      reasoning_content?: string;
      tool_calls?: ToolCall[];
      weight: 0 | 1;
    };

export interface MessagesRow {
  messages: ChatMessage[];
  tools?: unknown;
  weight: number;
  meta: { trajectory: string; turns: number[] };
}

export function toMessagesRow({ trajectory, weight, system, task, tools, turns }: Sample): MessagesRow {
  const messages: ChatMessage[] = system === null ? [] : [{ role: "system", content: system }];
  messages.push({ role: "user", content: task });
  let calls: ToolCall[] = [];
  for (const turn of turns) {
    for (const message of turn.observation) observe(messages, message, calls);
    calls = callsOf(turn);
    messages.push({
      role: "assistant",
      content: turn.reply,
      ...(turn.reasoning && { reasoning_content: turn.reasoning }),
      ...(calls.length > 0 && { tool_calls: calls }),
      weight: turn.trained ? 1 : 0,
    });
  }
  const meta = { trajectory, turns: turns.map(({ index }) => index) };
  return { messages, ...(tools && { tools: JSON.parse(tools) as unknown }), weight, meta };
}

/** A result whose call lies before the window has nothing to answer, so it joins the task as plain text. */
function observe(messages: ChatMessage[], { text, callId }: Message, calls: ToolCall[]): void {
  const last = messages.at(-1);
  if (callId !== null && calls.some(({ id }) => id === callId))
    messages.push({ role: "tool", content: text, tool_call_id: callId });
  else if (last?.role === "user") last.content += `\n\n${text}`;
  else messages.push({ role: "user", content: text });
}

function callsOf({ commands }: SampleTurn): ToolCall[] {
  return commands.flatMap(({ tool, form }): ToolCall[] =>
    form.kind === "call"
      ? [{ id: form.id, type: "function", function: { name: tool, arguments: form.arguments } }]
      : [],
  );
}
