import { diffArrays } from "diff";
import { isSameActivity, isVague, type Activity } from "./activities";

interface Doer {
  activities: Activity[];
}

/** One turn of each run that did the same thing, or the turns of each between two such pairs. */
export interface Stretch<Turn> {
  shared: Activity | null;
  a: Turn[];
  b: Turn[];
}

/** Keeps both runs in order. Vague likenesses are paired only afterwards, so that they displace no exact one. */
export function alignTurns<Turn extends Doer>(a: Turn[], b: Turn[]): Stretch<Turn>[] {
  return align(a, b, (activity) => !isVague(activity)).flatMap((stretch) =>
    stretch.shared ? stretch : align(stretch.a, stretch.b, isVague),
  );
}

function align<Turn extends Doer>(
  a: Turn[],
  b: Turn[],
  counts: (activity: Activity) => boolean,
): Stretch<Turn>[] {
  const sharedBy = (one: Turn, other: Turn): Activity | undefined =>
    one.activities.find((own) => counts(own) && other.activities.some((its) => isSameActivity(own, its)));
  const changes = diffArrays(a, b, {
    comparator: (one, other) => sharedBy(one, other) !== undefined,
    oneChangePerToken: true,
  });
  const stretches: Stretch<Turn>[] = [];
  let [inA, inB] = [0, 0];
  for (const { added, removed } of changes) {
    const own = added ? [] : a.slice(inA, ++inA);
    const its = removed ? [] : b.slice(inB, ++inB);
    const shared = (own[0] && its[0] && sharedBy(own[0], its[0])) ?? null;
    const last = stretches.at(-1);
    if (shared || !last || last.shared) stretches.push({ shared, a: own, b: its });
    else {
      last.a.push(...own);
      last.b.push(...its);
    }
  }
  return stretches;
}

export interface Overlap {
  kind: Activity["kind"];
  both: string[];
  onlyA: string[];
  onlyB: string[];
}

/** What each run edited, tested, viewed and searched for, in whatever order. */
export function overlapOf(a: Doer[], b: Doer[]): Overlap[] {
  return (["edit", "test", "view", "search"] as const).flatMap((kind) => {
    const [ofA, ofB] = [distinct(a, kind), distinct(b, kind)];
    const targets = (own: Activity[], others: Activity[], isShared: boolean): string[] =>
      own
        .filter((one) => others.some((other) => isSameActivity(one, other)) === isShared)
        .map(({ target }) => target);
    if (ofA.length + ofB.length === 0) return [];
    return {
      kind,
      both: targets(ofA, ofB, true),
      onlyA: targets(ofA, ofB, false),
      onlyB: targets(ofB, ofA, false),
    };
  });
}

function distinct(turns: Doer[], kind: Activity["kind"]): Activity[] {
  const all = turns.flatMap(({ activities }) => activities).filter((one) => one.kind === kind);
  return [...new Map(all.map((one) => [one.target, one])).values()];
}
