import { differ, isSameModel } from "./compare-runs";
import { areNearCopies, featuresOf, stepsIn, type Step } from "./sketch";

export interface SketchedRun {
  id: string;
  isCompared: boolean;
  model: string | null;
  cost: number | null;
  outcome: string | null;
  sketch: string;
}

type Run = SketchedRun & { steps: Step[] };

/** These bound the work for one run, however many attempts at its task there are. */
const [MAX_RUNS_PER_FEATURE, MAX_CANDIDATES] = [50, 10];
/** A converter may round a cost. */
const COST_TOLERANCE = 0.01;

/**
 * Takes the runs of one task, those to keep first, and pairs each copy with the run that is kept for it. Patches are
 * long, so `patchesDiffer` is asked only of runs that agree in all else.
 */
export async function* nearCopiesAmong(
  runs: SketchedRun[],
  patchesDiffer: (id: string, otherId: string) => Promise<boolean>,
): AsyncGenerator<{ id: string; keptId: string }> {
  async function originalOf(run: Run, candidates: Run[]): Promise<Run | undefined> {
    for (const other of candidates)
      if (seemOneRun(run, other) && !(await patchesDiffer(run.id, other.id))) return other;
  }

  const keptByFeature = new Map<string, Run[]>();
  for (const sketched of runs) {
    const run = { ...sketched, steps: stepsIn(sketched.sketch) };
    const features = featuresOf(run.steps);
    const candidates = likeliest(features.map((feature) => keptByFeature.get(feature) ?? []));
    const kept = await originalOf(
      run,
      candidates.filter((other) => !(run.isCompared && other.isCompared)),
    );
    if (kept) yield { id: run.id, keptId: kept.id };
    else
      for (const feature of features) {
        const others = keptByFeature.get(feature);
        if (!others) keptByFeature.set(feature, [run]);
        else if (others.length < MAX_RUNS_PER_FEATURE) others.push(run);
      }
  }
}

/** The runs that are in the most lists. */
function likeliest(lists: Run[][]): Run[] {
  const counts = new Map<Run, number>();
  for (const runs of lists) for (const run of runs) counts.set(run, (counts.get(run) ?? 0) + 1);
  return [...counts]
    .sort(([, count], [, otherCount]) => otherCount - count)
    .slice(0, MAX_CANDIDATES)
    .map(([run]) => run);
}

/** One run has one model, cost and outcome, though a copy may lack them. */
function seemOneRun(one: Run, other: Run): boolean {
  const costsDiffer = !!one.cost && !!other.cost && Math.abs(one.cost / other.cost - 1) > COST_TOLERANCE;
  return (
    isSameModel(one.model, other.model) &&
    !costsDiffer &&
    !differ(one.outcome, other.outcome) &&
    areNearCopies(one.steps, other.steps)
  );
}
