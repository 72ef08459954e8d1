import { z } from "zod";
import type { Command } from "../../trajectory/turn";
import type { ToolCall } from "./content";
import { parseIfJsonText } from "./fields";

const SHELL_TOOLS = new Set(["bash"]);

const shellArgumentsSchema = z.object({ command: z.string() }).transform(({ command }) => command);

/** A shell call's text is its shell text alone. Any other call's is its name and arguments. */
export function commandFromCall({ id, name, arguments: args }: ToolCall, ran = true): Command {
  const shellText = SHELL_TOOLS.has(name.toLowerCase())
    ? shellArgumentsSchema.safeParse(parseIfJsonText(args)).data
    : undefined;
  const form = { kind: "call", id, arguments: args } as const;
  return { tool: name, text: shellText ?? `${name} ${args}`, shell: shellText !== undefined, ran, form };
}
