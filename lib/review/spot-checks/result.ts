import { formatCount, plural } from "../../platform/text/plural";
import { correctedBound, defectBound } from "../../stats/spot-check";

export interface SampleCounts {
  batchSize: number;
  sampleSize: number;
  /** 0 for one that was drawn without planted defects, whose bound assumes that reviewers miss nothing. */
  plantedCount: number;
  alpha: number;
  /** While it is open, planted turns are counted as real ones in all of the following. */
  status: string;
  answered: number;
  defects: number;
  /** With planted defects these are the teacher's faults and not defects. Without, they are among the defects. */
  badActions: number;
  plantedAnswered: number;
  caught: number;
  /** Defects that were taken back. */
  undone: number;
}

export interface PlannedCounts extends SampleCounts {
  tolerance: number;
  allowedDefects: number;
}

const ASSUMPTION = "The bound assumes that planted defects are no easier to spot than real ones";

export const turnsToRead = (plan: Pick<SampleCounts, "sampleSize" | "plantedCount">): number =>
  plan.sampleSize + plan.plantedCount;

export const turnsLeft = (counts: SampleCounts): number =>
  turnsToRead(counts) - counts.answered - counts.plantedAnswered;

const isConcealed = ({ status, plantedCount }: SampleCounts): boolean =>
  status === "open" && plantedCount > 0;

/** Null until the whole sample has been read, since stopping early would bias the bound. */
export function boundOf(counts: SampleCounts): number | null {
  const { batchSize, sampleSize, plantedCount, alpha, defects } = counts;
  if (turnsLeft(counts) > 0 || isConcealed(counts)) return null;
  return plantedCount > 0
    ? correctedBound(counts, alpha)
    : defectBound(defects, sampleSize, batchSize, alpha);
}

/** Whether it would fail even if all went well from here. While it is open, that does not depend on which turns were planted. */
export function cannotPass(counts: PlannedCounts): boolean {
  const { plantedCount, defects, caught, plantedAnswered, alpha, tolerance } = counts;
  if (plantedCount === 0) return defects > counts.allowedDefects;
  const best = isConcealed(counts)
    ? {
        defects: Math.max(0, defects - plantedCount),
        caught: Math.min(plantedCount, defects + turnsLeft(counts)),
      }
    : { defects, caught: caught + plantedCount - plantedAnswered };
  return correctedBound({ ...counts, ...best }, alpha) >= tolerance;
}

/** Why one failed: its rewrites, a reading that missed too many planted defects, or only the teacher's commands. */
export function causeOfFailure(counts: PlannedCounts): "rewrites" | "misses" | "bad-actions" {
  const { plantedCount, defects, badActions, allowedDefects } = counts;
  if (plantedCount > 0) return defects > allowedDefects ? "rewrites" : "misses";
  return defects - badActions > allowedDefects ? "rewrites" : "bad-actions";
}

/** Rounded up, so that "under" stays true. */
export function limitText(bound: number): string {
  return `${Math.min(100, (Math.floor(bound * 1000 + 1e-9) + 1) / 10)}%`;
}

export const confidenceText = (alpha: number): string => `${Math.floor((1 - alpha) * 10_000 + 1e-6) / 100}%`;

export function resultText(counts: SampleCounts): string {
  const { batchSize, sampleSize, plantedCount, alpha, answered, defects, undone } = counts;
  const batch = plural(batchSize, "turn");
  if (isConcealed(counts))
    return `${formatCount(answered)} of ${formatCount(turnsToRead(counts))} read, and ${formatCount(defects)} faulted`;
  const bound = boundOf(counts);
  const inSample = `${plural(defects, "defect")} in ${formatCount(answered)}${undone ? ` (${undone} more marked, and then undone)` : ""}`;
  const planted =
    plantedCount > 0 ? `, and ${counts.caught} of ${counts.plantedAnswered} planted ones caught` : "";
  if (bound === null) return `${inSample}, of the ${formatCount(sampleSize)} drawn from ${batch}${planted}`;
  if (sampleSize === batchSize) return `${inSample}: every turn of the batch was read`;
  if (bound >= 1) return `${inSample}${planted}: no bound on these ${batch}`;
  return `${inSample}${planted}: under ${limitText(bound)} of these ${batch}, at ${confidenceText(alpha)} confidence`;
}

/** What a result with planted defects rests on and leaves out, as sentences with no last full stop. */
export function caveats({ plantedCount, badActions, status }: SampleCounts): string[] {
  if (plantedCount === 0 || status === "open") return [];
  const apart = `It leaves out the teacher's own mistakes, of which the reviewers found ${plural(badActions, "bad action")}`;
  return badActions > 0 ? [ASSUMPTION, apart] : [ASSUMPTION];
}
