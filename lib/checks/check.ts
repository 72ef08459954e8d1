import type { RewriteText } from "../trajectory/model/rewrite-text";
import type { Severity } from "../trajectory/model/status";
import type { Finding } from "./finding";
import type { Grounded } from "./grounding";
import type { Moment } from "./record/moment";

export interface CheckInput {
  text: RewriteText;
  moment: Moment;
  specifics: Grounded[];
  /** How many of the trajectory's other turns have a [Thought] in the same words. */
  repeats: number;
}

/** A finding as a rule returns it. `runChecks` adds the check's name, and its severity unless one is given. */
export type RuleFinding = Omit<Finding, "check" | "severity"> & Partial<Pick<Finding, "severity">>;

export interface Check {
  name: string;
  /** Raise it when the rule changes, so that stored findings count as due for checking again. */
  version: number;
  severity: Severity;
  /** What it finds, for the Findings page. */
  finds: string;
  run(input: CheckInput): RuleFinding[];
}

/**
 * A check that calls a model. It is asked before its trajectory is locked, and its findings are then stored, shown and
 * counted like any other's. They were paid for, so running the checks again leaves them alone.
 */
export type ModelCheck = Pick<Check, "name" | "finds">;
