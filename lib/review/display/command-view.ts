import { clipText, countLines } from "../../platform/text/clip";
import { highlightShell, type Token } from "../../platform/text/highlight";
import type { Command } from "../../trajectory/model/turn";

export interface CommandView extends Pick<Command, "tool" | "ran"> {
  tokens: Token[];
  lines: number;
}

const MAX_COMMAND_SHOWN = 200_000;

export async function viewCommand({ tool, ran, shell, text }: Command): Promise<CommandView> {
  const shown = clipText(text, MAX_COMMAND_SHOWN);
  return {
    tool,
    ran,
    lines: countLines(text),
    tokens: shell ? await highlightShell(shown) : [{ text: shown }],
  };
}
