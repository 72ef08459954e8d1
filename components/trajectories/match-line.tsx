import clsx from "clsx";
import type { Match } from "@/lib/turns/matching-turns";
import { turnHref, type Arrival } from "../helpers/href";
import { visible } from "../turn/terminal-text";

const MAX_SINGLE_TURNS = 100;

/** Every turn is listed. In a very long list, those that follow one another are joined into a range. */
function rangesOf(turns: number[]): [first: number, last: number][] {
  const ranges: [number, number][] = [];
  for (const turn of turns) {
    const range = ranges.at(-1);
    if (turns.length > MAX_SINGLE_TURNS && range?.[0] && range[1] === turn - 1) range[1] = turn;
    else ranges.push([turn, turn]);
  }
  return ranges;
}

/** Under a row: the turns that made it match. */
export function MatchLine({
  trajectoryId,
  match: { turns, excerpt },
  arrival,
}: {
  trajectoryId: string;
  match: Match;
  arrival: Arrival;
}) {
  const { search } = arrival;
  const text = visible(excerpt ?? "").replace(/\s+/g, " ");
  const at = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  const end = at + (search?.length ?? 0);
  return (
    // As wide as the part of the table that is in view.
    <div className="flex w-0 min-w-[min(100%,100cqw-3rem)] flex-wrap items-baseline gap-x-2 pb-2 text-xs text-muted">
      {/* Plain anchors: thousands of Next's links would be slow to start. */}
      {rangesOf(turns).map(([first, last], position) => (
        <a key={first} className="link" href={turnHref(trajectoryId, first, arrival)}>
          {first === 0 ? "Task" : position === 0 ? `Turn ${first}` : first}
          {last > first && `–${last}`}
        </a>
      ))}
      <span
        className={clsx(
          "flex-1 basis-64 font-mono empty:hidden",
          search ? "truncate" : "line-clamp-2 wrap-anywhere whitespace-normal",
        )}
      >
        {at < 0 ? (
          text
        ) : (
          <>
            {text.slice(0, at)}
            <mark className="bg-warn-soft font-semibold text-ink">{text.slice(at, end)}</mark>
            {text.slice(end)}
          </>
        )}
      </span>
    </div>
  );
}
