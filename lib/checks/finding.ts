import type { RewritePart, RewriteText } from "../trajectory/rewrite-text";
import type { Severity } from "../trajectory/status";

export interface Finding {
  check: string;
  severity: Severity;
  message: string;
  /** The words that it is about. */
  part: RewritePart;
  start: number;
  end: number;
}

export type Check = (rewrite: RewriteText) => Finding[];

const RISING: Severity[] = ["note", "warning", "error"];

export function worstSeverity(findings: Pick<Finding, "severity">[]): Severity | null {
  return RISING.findLast((severity) => findings.some((finding) => finding.severity === severity)) ?? null;
}
