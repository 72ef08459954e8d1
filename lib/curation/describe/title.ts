import { z } from "zod";
import { Masker } from "../../platform/secrets/masker";
import type { Secret } from "../../platform/secrets/secret";
import { hasHash, isReadableId } from "../../trajectory/model/titles";
import type { Transcript } from "../../trajectory/model/turn";
import { statementOf } from "./statement";

export interface TitleClues {
  name: string;
  path: string;
  document: unknown;
  /** Those found anywhere in the run. A title is cut short, after which no rule would know one. */
  secrets: Secret[];
}

const MAX_TITLE = 100;
const MAX_LINES = 12;
const MAX_LINE = 1000;

/** What pages call a run, and the first meaningful line of its task. Both are one line, with secrets masked. */
export function titlesOf(
  run: Pick<Transcript, "task" | "turns">,
  givenTask: string | null,
  { name, path, document, secrets }: TitleClues,
): { title: string; headline: string | null } {
  const masker = new Masker(secrets);
  const lineOf = (text = ""): string | undefined => headlineOf(masker.mask(text));
  const headline = lineOf(statementOf(run.task));
  const title = /, round \d+$/.test(name)
    ? name
    : ((givenTask && isReadableId(givenTask) ? givenTask : undefined) ??
      lineOf(sessionTitle(document)) ??
      (isReadableName(name, path) ? name : undefined) ??
      headline ??
      lineOf(run.turns[0]?.thought) ??
      name);
  return { title: masker.mask(title).slice(0, 300), headline: headline ?? null };
}

/** A name that the record itself gives, such as `ProntoQA_1`. A file's name, a row's number or a session's id says too little. */
function isReadableName(name: string, path: string): boolean {
  const isFileName = path.includes(name.replace(/, line \d+$/, ""));
  const isPlaceholder = /^(sample|row|line)?[\W\d_]*$|session_?id|\bses_|__[a-z\d]{7}$/i.test(name);
  return !isFileName && !isPlaceholder && !hasHash(name) && name.length <= 60;
}

/** Lines that only introduce what follows. */
const INTRODUCTIONS = [
  /^#+ \S+( \S+)?$/, // ## Game Description
  /^\S+( \S+){0,2}:\**$/, // Task:
  /^<\/?[\w-]+[^>]*>$/,
  /^\/[\w:-]+$/, // A slash command.
  /^```/,
];
const LABEL = /^(?:GitHub Issue|Issue|Task|Title): +(?=\S)/i;

function headlineOf(text: string): string | undefined {
  const lines = text
    .split("\n", 10 * MAX_LINES)
    .map((line) => line.trim().slice(0, MAX_LINE))
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .slice(0, MAX_LINES);
  const line =
    lines.slice(0, 3).find((one) => LABEL.test(one)) ??
    lines.find((one) => !INTRODUCTIONS.some((shape) => shape.test(one))) ??
    lines[0];
  const plain = line
    ?.replace(LABEL, "")
    .replace(/:$/, "")
    .replace(/^(#+|[>*-]) +/, "")
    .replace(/\*\*(\S[^*]*)\*\*|`([^`]+)`/g, "$1$2")
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim();
  return plain ? shortened(plain) : undefined;
}

/** To its first sentence, or else at a word. */
function shortened(line: string): string {
  const characters = Array.from(line);
  if (characters.length <= MAX_TITLE) return line;
  const start = characters.slice(0, MAX_TITLE - 1).join("");
  return /^.{30,}?[.?!](?= \p{Lu})/u.exec(start)?.[0] ?? `${start.replace(/[,;:]? \S{0,30}$/, "")}…`;
}

const sessionLineSchema = z
  .object({
    type: z.string(),
    uuid: z.string(),
    leafUuid: z.string(),
    customTitle: z.string(),
    aiTitle: z.string(),
    summary: z.string(),
    name: z.string(),
  })
  .partial();
const openCodeSchema = z.object({ info: z.object({ id: z.string().startsWith("ses"), title: z.string() }) });
const geminiSchema = z.object({ sessionId: z.string(), summary: z.string() });

/** The title that a person, or the tool, gave a session of Claude Code, pi, OpenCode or Gemini CLI. */
function sessionTitle(document: unknown): string | undefined {
  if (!Array.isArray(document)) {
    const title =
      openCodeSchema.safeParse(document).data?.info.title ?? geminiSchema.safeParse(document).data?.summary;
    return title?.startsWith("New session - ") ? undefined : title;
  }
  const lines = document.flatMap((line) => sessionLineSchema.safeParse(line).data ?? []);
  const last = (type: string) => lines.findLast((line) => line.type === type);
  // Claude Code also writes the summaries of other sessions into a log.
  const ids = new Set(lines.flatMap(({ uuid }) => uuid ?? []));
  return (
    last("custom-title")?.customTitle ??
    last("session_info")?.name ??
    last("ai-title")?.aiTitle ??
    lines.findLast(({ type, leafUuid = "" }) => type === "summary" && ids.has(leafUuid))?.summary
  );
}
