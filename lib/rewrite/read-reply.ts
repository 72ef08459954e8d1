import { runChecks } from "../checks/run-checks";
import { describeError } from "../platform/errors";
import { rewriteTextSchema } from "../trajectory/inputs";
import { parseTaggedRewrite, type RewriteText } from "../trajectory/rewrite-text";

/** Reads a model's reply as JSON or as tagged text, whichever it is. */
export function readReply(reply: string): { text: RewriteText } | { problem: string } {
  // Some servers leave thinking in the reply, with or without its opening tag.
  const answer = reply.split(/<\/think(?:ing)?>/).at(-1) ?? "";
  const parts = fromJson(answer) ?? fromTags(answer);
  if (!parts) return { problem: "The reply is not in [Obs][Thought][Act] form." };
  const parsed = rewriteTextSchema.safeParse(parts);
  if (!parsed.success) return { problem: `The reply cannot be used: ${describeError(parsed.error)}.` };
  const error = runChecks(parsed.data).find(({ severity }) => severity === "error");
  return error ? { problem: `The reply cannot be used: ${error.message}` } : { text: parsed.data };
}

function fromJson(answer: string): object | null {
  try {
    const value = JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)) as object;
    const parts = Object.fromEntries(
      Object.entries(value).map(([key, part]) => [key.toLowerCase(), part as unknown]),
    );
    return "obs" in parts ? parts : null;
  } catch {
    return null;
  }
}

function fromTags(answer: string): RewriteText | null {
  const parts = parseTaggedRewrite(answer);
  // Models often add the command. It is dropped, since only the server attaches one.
  return parts && { ...parts, act: parts.act.split("```")[0] ?? "" };
}
