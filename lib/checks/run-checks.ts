import type { RewriteText } from "../trajectory/rewrite-text";
import type { Check, Finding } from "./finding";
import { protocol } from "./rules/protocol";

const CHECKS: Check[] = [protocol];

export function runChecks(rewrite: RewriteText): Finding[] {
  return CHECKS.flatMap((check) => check(rewrite));
}
