import { z } from "zod";
import { parseIfJsonText } from "../../platform/json";
import type { Message } from "./turn";

export interface Output {
  /** What the command printed. */
  body: string;
  /** What the scaffold said about the run's limits. */
  limitNote: string | null;
}

/** Codex's lines above an output. Any other line there, such as a running session's id, leaves the header on. */
const CODEX_HEADER =
  /^(?:(?:Chunk ID:|Wall time:|Exit code:|Process exited with code|Original token count:) .*\n){2,5}Output:(?:\n|$)/;

/** Codex's and Hermes's. It is strict, so that a field that says anything more stays on screen. */
const jsonResultSchema = z.union([
  z.strictObject({ output: z.string(), metadata: z.object({ exit_code: z.number() }) }),
  z.strictObject({ output: z.string(), exit_code: z.number(), error: z.null().optional() }),
]);

/** Takes off what a scaffold wraps around an output. For reading only: exports keep the exact text. */
export function unwrapOutput({ text, returnCode }: Pick<Message, "text" | "returnCode">): Output {
  // Where the exit code was not read from it, the wrapping is the only record of that.
  const printed = returnCode === null ? undefined : besideExitCode(text);
  return printed === undefined ? withoutTags(text) : { body: printed, limitNote: null };
}

function besideExitCode(text: string): string | undefined {
  if (text.startsWith('{"output":')) return jsonResultSchema.safeParse(parseIfJsonText(text)).data?.output;
  const header = CODEX_HEADER.exec(text)?.[0];
  return header && text.slice(header.length);
}

/** mini-swe-agent's. */
function withoutTags(text: string): Output {
  const note = /^\s*<limit_note>([^<]*)<\/limit_note>\s*/.exec(text);
  const rest = text.slice(note?.[0].length ?? 0);
  const limitNote = note?.[1]?.trim() ?? null;
  const opening = /^<returncode>-?\d+<\/returncode>\s*(<output>\n?)?/.exec(rest);
  if (!opening) return { body: rest, limitNote };
  const body = rest.slice(opening[0].length).trimEnd();
  const closed = opening[1] !== undefined && body.endsWith("</output>");
  return { body: closed ? body.slice(0, -"</output>".length).trimEnd() : body, limitNote };
}
