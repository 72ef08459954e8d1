// Sorts two sides' runs into pairs by task, and counts them.
import { differenceInterval, signFlipTest, verdictOf } from "../../stats/paired";
import { REASONS, type Cell, type Reason, type Result, type Unpaired } from "./comparison";
import type { Run } from "./sides";

/**
 * Exit statuses of LiteLLM, mini-swe-agent, SWE-agent and Harbor that say nothing of the model. Limits on steps, cost, time
 * and context are its own failures, and so is a bad request, which is most often a full context.
 */
const HARNESS_ERROR = new RegExp(
  `^(?:${[
    "(?:API|APIConnection|APITimeout|Authentication|BadGateway|Connection|InternalServer|NotFound|PermissionDenied|RateLimit|Retry|ServiceUnavailable)Error",
    "Timeout|TimeoutExpired|CalledProcessError|Docker\\w*|KeyboardInterrupt|CancelledError",
    "exit_api|exit_environment_error",
    "(?:EnvironmentStart|AgentSetup|Verifier)TimeoutError|RewardFile\\w+Error",
  ].join("|")})$`,
  "i",
);

export interface PairedTask {
  /** In lower case. */
  key: string;
  first: Run[];
  second: Run[];
}

export const isResolved = ({ outcome }: Run): boolean => outcome === "resolved";
export const keyOf = ({ task }: Pick<Run, "task">): string => task?.toLowerCase() ?? "";

/** Why a run says nothing about its model, whatever the other side did. */
export function faultOf(run: Run): Reason | undefined {
  if (!run.task) return "no-task";
  if (run.isDuplicate) return "duplicate";
  if (isResolved(run)) return undefined;
  // SWE-agent writes "submitted (exit_api)" when it submits what there was.
  const status = run.exitStatus?.trim().replace(/^submitted \((.*)\)$/, "$1") ?? "";
  if (HARNESS_ERROR.test(status)) return "harness-error";
  return run.outcome === "unresolved" ? undefined : "no-outcome";
}

function byTask(runs: Run[]): Map<string, Run[]> {
  const groups = new Map<string, Run[]>();
  for (const run of runs) {
    const group = groups.get(keyOf(run));
    if (group) group.push(run);
    else groups.set(keyOf(run), [run]);
  }
  return groups;
}

/** Every run ends up in one pair or under one reason. Runs with a fault in `asFailures` are paired as unresolved. */
export function pairRuns(
  runs: { first: Run[]; second: Run[] },
  asFailures: Reason[] = [],
): { paired: PairedTask[]; unpaired: Unpaired[] } {
  const firstIds = new Set(runs.first.map(({ id }) => id));
  const shared = new Set(runs.second.flatMap(({ id }) => (firstIds.has(id) ? id : [])));
  const ownReason = (run: Run): Reason | undefined => {
    const fault = faultOf(run);
    if (fault === "no-task" || fault === "duplicate") return fault;
    if (shared.has(run.id)) return "both-sides";
    return fault && asFailures.includes(fault) ? undefined : fault;
  };
  const usable = {
    first: byTask(runs.first.filter((run) => !ownReason(run))),
    second: byTask(runs.second.filter((run) => !ownReason(run))),
  };
  const paired = [...usable.first].flatMap(([key, first]) => {
    const second = usable.second.get(key);
    return second ? { key, first, second } : [];
  });
  const unpaired = (["first", "second"] as const).flatMap((side) => {
    const other = side === "first" ? "second" : "first";
    const tried = new Set(runs[other].map(keyOf));
    const reasons = runs[side].map((run) => {
      if (ownReason(run) || usable[other].has(keyOf(run))) return ownReason(run);
      return tried.has(keyOf(run)) ? "other-unscored" : "not-tried";
    });
    return REASONS.flatMap((reason) => {
      const ids = runs[side].flatMap(({ id }, at) => (reasons[at] === reason ? id : []));
      return ids.length > 0 ? { side, reason, runs: ids.length, ids } : [];
    });
  });
  return { paired, unpaired };
}

const rateOf = (runs: Run[]): number => runs.filter(isResolved).length / runs.length;
const mean = (values: number[]): number => values.reduce((total, value) => total + value, 0) / values.length;

export function cellOf({ first, second }: PairedTask): Cell {
  if (rateOf(first) !== rateOf(second)) return rateOf(first) > rateOf(second) ? "gained" : "regressed";
  return rateOf(first) > 0 ? "both" : "neither";
}

/** Each task counts once, however often it was run. */
export function resultOf(paired: PairedTask[]): Result {
  const cells = { both: 0, gained: 0, regressed: 0, neither: 0 };
  for (const task of paired) cells[cellOf(task)]++;
  const differences = paired.map(({ first, second }) => rateOf(first) - rateOf(second));
  const { p, isExact } = signFlipTest(differences);
  const counted = { tasks: paired.length, ...cells, p, test: isExact ? "mcnemar" : "sign-flip" } as const;
  if (paired.length === 0)
    return { ...counted, rates: null, difference: null, interval: null, verdict: "too-few" };
  const interval = differenceInterval(differences);
  return {
    ...counted,
    rates: {
      first: mean(paired.map(({ first }) => rateOf(first))),
      second: mean(paired.map(({ second }) => rateOf(second))),
    },
    difference: mean(differences),
    interval,
    verdict: verdictOf(differences, p, interval),
  };
}
