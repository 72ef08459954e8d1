import type { RewritePart } from "../trajectory/rewrite-text";
import type { Severity } from "../trajectory/status";

export interface Finding {
  check: string;
  severity: Severity;
  message: string;
  /** The message without its particulars. Findings with the same check and wording are one group. */
  wording: string;
  /** The words that it is about. */
  part: RewritePart;
  start: number;
  end: number;
}

/** The name that the model judge's findings carry as their check. */
export const JUDGE = "judge";

const RISING: Severity[] = ["note", "warning", "error"];
const LONGEST_PARTICULAR = 120;

/** A tag for a finding's sentence, whose `${}` are the particulars that its group leaves out. */
export function saying(
  parts: TemplateStringsArray,
  ...particulars: string[]
): Pick<Finding, "message" | "wording"> {
  const short = particulars.map((one) =>
    one.length > LONGEST_PARTICULAR ? `${one.slice(0, LONGEST_PARTICULAR)}…` : one,
  );
  return { message: String.raw({ raw: parts }, ...short), wording: parts.join("…") };
}

/** Orders the worst-first queue. Two checks that agree weigh more than one that speaks twice. */
export function priorityOf(findings: Pick<Finding, "check" | "severity">[]): number {
  const of = (severity: Severity) => findings.filter((finding) => finding.severity === severity);
  const warningChecks = new Set(of("warning").map(({ check }) => check));
  return (
    1000 * of("error").length +
    20 * warningChecks.size +
    2 * Math.min(5, of("warning").length) +
    Math.min(1, of("note").length)
  );
}

export function worstSeverity(findings: Pick<Finding, "severity">[]): Severity | null {
  return RISING.findLast((severity) => findings.some((finding) => finding.severity === severity)) ?? null;
}
