// A comparison in words and in tables of text, so that the page and the command say the same.
import { percent } from "../../platform/text/percent";
import { formatCount, plural } from "../../platform/text/plural";
import { SIGNIFICANCE_LEVEL } from "../../stats/sign-test";
import { formatP } from "../tournaments/describe-results";
import { VARIANT_NAMES, VARIANTS, type Comparison, type Measures, type Result } from "./comparison";

const NONE = "–";

function points(share: number, round: (value: number) => number = Math.round): string {
  const tenths = round(Number((1000 * share).toFixed(6)));
  return tenths === 0 ? "0" : `${tenths > 0 ? "+" : "−"}${Math.abs(tenths) / 10}`;
}

/** Rounded outwards. */
const range = ({ low, high }: { low: number; high: number }): string =>
  `${points(low, Math.floor)} to ${points(high, Math.ceil)}`;

function conclusion({ tasks, gained, regressed, p, interval, verdict }: Result, first: string): string {
  if (!interval) return "No task is left to compare.";
  const span = `${range(interval)} points`;
  if (verdict === "too-few") {
    const differing = gained + regressed === 0 ? "none" : `only ${gained + regressed}`;
    return `Too few tasks differ to tell which is better: ${differing} of ${formatCount(tasks)}, and it takes at least 6. The true difference could be anywhere from ${span}.`;
  }
  const evidence = `it gained ${plural(gained, "task")} and regressed on ${formatCount(regressed)} (p ${formatP(
    p,
  )
    .replace(/^(?!<)/, "= ")
    .replace("<", "< ")})`;
  if (verdict !== "unclear")
    return `${first} is ${verdict} on tasks like these: ${evidence}. The true difference is likely ${span}.`;
  const why = p < SIGNIFICANCE_LEVEL ? "The evidence is borderline" : "This could be chance";
  return `No clear difference for ${first}: ${evidence}. ${why}, and the true difference could be anywhere from ${span}.`;
}

const isClaim = ({ verdict }: Result): boolean => verdict === "better" || verdict === "worse";

/** Tasks that a model was trained on say nothing of its skill, so the reading leaves them out. */
export function readingOf(comparison: Omit<Comparison, "reading" | "warnings">): string {
  const { tasks, first, second, withoutSeenTasks, withUnscoredAsFailed, unpaired } = comparison;
  if (tasks === 0) {
    const absent = (["first", "second"] as const).find((one) => !unpaired.some(({ side }) => side === one));
    if (absent) return `There is no run of ${comparison[absent].name} to compare. Widen the filter.`;
    const unscored = unpaired.some(({ reason }) => reason === "no-outcome");
    return `No task has an outcome for both ${first.name} and ${second.name}. ${unscored ? "Import the reports of their evaluations." : "Run both on the same tasks."}`;
  }
  if (withoutSeenTasks?.tasks === 0)
    return "Every paired task is in the dataset that was trained on, so these figures say nothing of new tasks. Run both on held-out tasks.";
  const result = withoutSeenTasks ?? comparison;
  const isFragile = (withUnscoredAsFailed ?? result).verdict !== result.verdict;
  return [
    withoutSeenTasks &&
      `This reading leaves out the ${plural(tasks - withoutSeenTasks.tasks, "task")} in the dataset.`,
    conclusion(result, first.name),
    isClaim(result) && isFragile && "That does not hold if errors and missing outcomes count as failures.",
  ]
    .filter(Boolean)
    .join(" ");
}

export const RESULT_HEADINGS = ["Counted", "Tasks", "Gained", "Regressed", "Points", "95% interval", "p"];

export function resultRows(comparison: Comparison): string[][] {
  const row = (name: string, { tasks, gained, regressed, difference, interval, p }: Result): string[] => [
    name,
    ...[tasks, gained, regressed].map(formatCount),
    ...(difference === null || !interval
      ? [NONE, NONE, NONE]
      : [points(difference), range(interval), formatP(p)]),
  ];
  return [
    row("All paired tasks", comparison),
    ...VARIANTS.flatMap((variant) => {
      const result = comparison[variant];
      const isNarrowed = variant === "withUnscoredAsFailed" && comparison.withoutSeenTasks;
      return result ? [row(`${VARIANT_NAMES[variant]}${isNarrowed ? ", on new tasks" : ""}`, result)] : [];
    }),
  ];
}

/** Each is a name, then the first's figure and the second's. */
export function measureRows({ first, second, rates }: Comparison): string[][] {
  const row = (name: string, format: (side: Measures) => string): string[] => [
    name,
    format(first),
    format(second),
  ];
  const outOf = (count: number, of: number, noun: string): string =>
    `${formatCount(count)} of ${plural(of, noun)}`;
  return [
    ["Tasks resolved", ...(rates ? [percent(rates.first), percent(rates.second)] : [NONE, NONE])],
    row("Cost for each resolved task", ({ costPerResolved: cost }) =>
      cost === null ? NONE : `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`,
    ),
    row("Turns for each resolved task", ({ turnsPerResolved }) => turnsPerResolved?.toFixed(1) ?? NONE),
    row("Refused replies", ({ refusedReplies, replies }) => outOf(refusedReplies, replies, "reply")),
    row("Loops", ({ loops, runs }) => outOf(loops, runs, "run")),
    row("Unchecked submits", ({ uncheckedSubmits, runs }) => outOf(uncheckedSubmits, runs, "run")),
    row("Resolved, but may have cheated", ({ suspect, resolved }) => outOf(suspect, resolved, "run")),
  ];
}
