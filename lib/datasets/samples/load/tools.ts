import type { StoredTranscript } from "../../../trajectory/load-transcript";
import { inferredTools, valuesIn } from "../tool-schemas";

/** A chat template needs tool definitions, and most sources keep none. Then they are inferred from the calls made. */
export function toolsOf({ tools, turns }: Pick<StoredTranscript, "tools" | "turns">): string | null {
  if (tools) return tools;
  const calls = turns
    .flatMap(({ commands }) => commands)
    .flatMap(({ tool, form }) =>
      form.kind === "call" ? { name: tool, values: valuesIn(form.arguments) } : [],
    );
  return calls.length > 0 ? JSON.stringify(inferredTools(calls)) : null;
}
