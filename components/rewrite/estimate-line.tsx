import { percent } from "@/lib/platform/text/percent";
import { formatCount, plural } from "@/lib/platform/text/plural";
import type { Estimate } from "@/lib/rewrite/job/estimate";
import { dollars, duration } from "../helpers/format";
import { Notice } from "../ui/notice";

const roughly = (count: number): string => formatCount(Number(count.toPrecision(2)));
const priced = (cost: number | null, what: string): string =>
  cost === null ? what : `${dollars(cost)} for ${what}`;

export function EstimateLine({
  estimate: { inputTokens, outputTokens, cost, seconds, measuredCalls, wastedTurns, judge, repairs },
  isBatch,
}: {
  isBatch: boolean;
  estimate: NonNullable<Estimate["model"]>;
}) {
  if (measuredCalls === 0 && wastedTurns > 0)
    return (
      <Notice tone="warn">
        There is no estimate: this recipe has been tried on {plural(wastedTurns, "turn")}, and has given no
        usable rewrite.
      </Notice>
    );
  const waste = wastedTurns > 0 ? `, and ${plural(wastedTurns, "turn")} that gave nothing usable` : "";
  const parts = [
    judge && priced(judge.cost, "the judge"),
    repairs &&
      `${priced(repairs.cost, "repairs")}, if ${percent(repairs.faultedShare)} of rewrites are faulted`,
  ].filter(Boolean);
  return (
    <Notice>
      <strong className="font-semibold text-ink">
        About {roughly(inputTokens)} tokens in and {roughly(outputTokens)} out,{" "}
        {cost === null ? "at an unknown price" : dollars(cost)}
        {isBatch ? ", in batches" : `, in ${duration(seconds)}`}.
      </strong>{" "}
      {parts.length > 0 && `That includes ${parts.join(", and ")}. `}
      {measuredCalls > 0
        ? `Estimated from ${plural(measuredCalls, "earlier call")} with this recipe${waste}.`
        : "This is a guess until a pilot has measured the recipe."}
    </Notice>
  );
}
