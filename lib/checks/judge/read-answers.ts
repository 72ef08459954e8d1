import { z } from "zod";
import { jsonInReply, type ParsedReply } from "../../platform/llm/ask-model";
import { REWRITE_PARTS, type RewritePart, type RewriteText } from "../../trajectory/model/rewrite-text";
import { REJECT_REASONS } from "../../turns/reject-reasons";
import { JUDGE, findingText, type Finding } from "../finding";
import { findExactly } from "../record/look-up";
import { Passage } from "../record/passage";
import { stemsOf, contentStems } from "../text/words";
import type { JudgeRecord } from "./question";

const words = z
  .string()
  .max(2000)
  .nullish()
  .transform((text) => text?.trim() ?? "");

/** A bad action is the teacher's fault, and no rewrite can repair it. */
export const defectKindSchema = z.enum(REJECT_REASONS).exclude(["bad-action"]);
export type DefectKind = z.infer<typeof defectKindSchema>;

const basisSchema = z.enum(["record", "inference", "knowledge", "abridged", "none"]);

export const answersSchema = z.object({
  claims: z.array(z.object({ quote: words, evidence: words, basis: basisSchema })).max(60),
  reason: words,
  defects: z.array(z.object({ kind: defectKindSchema, quote: words, why: words })).max(20),
});
type Answers = z.output<typeof answersSchema>;

export interface JudgeAnswer {
  answers: Answers;
  defects: DefectKind[];
  findings: Finding[];
}

/** Each kind has its own wording, so that it is a group on the Findings page. */
const WORDINGS: Record<DefectKind, string> = {
  ungrounded: "The judge finds a claim that the record does not support",
  hindsight: "The judge finds that it knows a result before the command has run",
  superficial: "The judge finds no reason for this command",
  "wrong-act": "The judge finds that [Act] does not describe the command",
  other: "The judge finds that it departs from the agent's intent",
};

// Any text has an "a" in it somewhere.
const MIN_QUOTATION_LENGTH = 2;
const MAX_WHY_LENGTH = 400;

/** Reads the judge's reply, and looks up its quotations. The most that it can lead to is a warning. */
export function readAnswers(
  reply: string,
  record: JudgeRecord,
  rewrite: RewriteText,
): ParsedReply<JudgeAnswer> {
  const answers = answersSchema.safeParse(jsonInReply(reply)).data;
  if (!answers) return { problem: "The judge's reply is not the JSON that was asked for." };
  const placeOf = (quote: string) =>
    REWRITE_PARTS.flatMap((part) => placeIn(part, quote, rewrite, record))[0];
  if (answers.defects.length === 0 && !answers.claims.some(({ quote }) => placeOf(quote)))
    return { problem: "The judge passed the rewrite without quoting any claim in it." };

  const defects = defectsIn(answers);
  const findings: Finding[] = [];
  for (const { kind, quote, why } of defects) {
    // A misquotation must not turn a fault into no answer, which would flag nothing.
    const place = placeOf(quote) ?? { part: "thought" as const, start: 0, end: rewrite.thought.length };
    const wording = `${WORDINGS[kind]}.`;
    const message = why ? `${WORDINGS[kind]}: ${why.slice(0, MAX_WHY_LENGTH)}` : wording;
    findings.push({ check: JUDGE, severity: "warning", ...place, wording, message });
  }
  for (const { quote, evidence, basis } of answers.claims) {
    const place = basis === "record" && evidence !== "" && !isInRecord(evidence, record) && placeOf(quote);
    const said = findingText`The judge's evidence for “${quote}” is not in the record, so the claim is unverified.`;
    if (place) findings.push({ check: JUDGE, severity: "note", ...place, ...said });
  }
  return { value: { answers, defects: [...new Set(defects.map(({ kind }) => kind))], findings } };
}

/** A claim with no basis is a defect, even if the judge forgot to list it as one. */
function defectsIn({ claims, defects }: Answers): Answers["defects"] {
  if (defects.length > 0) return defects;
  return claims
    .filter(({ basis }) => basis === "none")
    .map(({ quote }) => ({ kind: "ungrounded", quote, why: "" }));
}

function placeIn(
  part: RewritePart,
  quote: string,
  rewrite: RewriteText,
  record: JudgeRecord,
): Pick<Finding, "part" | "start" | "end">[] {
  // A quotation that holds a masked secret is only in what the judge was shown.
  const span =
    locate(quote, rewrite[part]) ??
    (locate(quote, record.rewrite[part]) && { start: 0, end: rewrite[part].length });
  return span ? [{ part, ...span }] : [];
}

function isInRecord(evidence: string, { task, earlier_steps: steps }: JudgeRecord): boolean {
  const saysAnything =
    /\d|\bok\b/i.test(evidence) || contentStems(evidence).length > 0 || stemsOf(evidence).length > 2;
  const texts = steps.flatMap(({ command, result, return_codes }) => [
    result,
    command,
    JSON.stringify({ return_codes }),
  ]);
  return saysAnything && [...texts.reverse(), task].some((text) => locate(evidence, text));
}

function locate(quotation: string, text: string): { start: number; end: number } | undefined {
  if (quotation.length < MIN_QUOTATION_LENGTH) return;
  const passage = new Passage(text, { turnIndex: 0, part: "observation", message: 0 });
  const place = findExactly({ kind: "quotation", text: quotation }, [passage]);
  return place && { start: place.start, end: place.end };
}
