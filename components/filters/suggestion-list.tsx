import clsx from "clsx";
import { useEffect, useState } from "react";
import { formatCount } from "@/lib/platform/text/plural";
import type { Suggestion, Suggestions } from "@/lib/trajectory/selection/suggestions";
import { useForecast } from "../helpers/use-forecast";

const TYPING_PAUSE_MS = 100;

/** While new ones load, the last stay on show, marked as stale. */
export function useSuggestions(request: object | null): Suggestions & { isStale: boolean } {
  const wanted = JSON.stringify(request);
  const [asked, setAsked] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(wanted), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const { value, isStale } = useForecast<Suggestions>(
    "/api/query/suggestions",
    JSON.parse(asked) as object | null,
  );
  // Those from before the list was closed were for another query.
  const [isCurrent, setIsCurrent] = useState(false);
  const isFresh = !isStale && asked === wanted;
  if (request === null ? isCurrent : isFresh && !isCurrent) setIsCurrent(!isCurrent);
  return { ...(request && isCurrent && value ? value : { items: [] }), isStale: !isFresh };
}

interface Props {
  id: string;
  active: number;
  suggestions: Suggestions & { isStale: boolean };
  onTake: (suggestion: Suggestion) => void;
}

export function SuggestionList({ id, active, suggestions: { items, hint, isStale }, onTake }: Props) {
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);
  return (
    <div
      // The focus stays in the input.
      onMouseDown={(event) => event.preventDefault()}
      className="absolute top-10 left-0 z-20 w-full max-w-xl overflow-hidden rounded-lg border bg-surface shadow-lg"
    >
      <ul
        id={id}
        role="listbox"
        aria-label="Suggestions"
        aria-busy={isStale}
        tabIndex={-1}
        className="max-h-80 overflow-y-auto p-1 empty:hidden"
      >
        {items.map((item, at) => (
          <li
            key={item.text}
            id={`${id}-${at}`}
            role="option"
            aria-selected={at === active}
            onClick={() => isStale || onTake(item)}
            className={clsx(
              "flex h-7 cursor-pointer items-center gap-3 rounded px-2 hover:bg-hover aria-selected:bg-accent-soft",
              item.count === 0 && "text-muted",
            )}
          >
            <span className="min-w-44 truncate font-mono text-[0.8125rem]">{item.text}</span>
            <span className="flex-1 truncate text-xs text-muted">{item.about}</span>
            {item.count !== undefined && (
              <span className="text-xs text-muted tabular-nums">{formatCount(item.count)}</span>
            )}
          </li>
        ))}
      </ul>
      <p className={clsx("bg-sunken px-3 py-1.5 text-xs text-muted", items.length > 0 && "border-t")}>
        {hint && <span className="block text-ink">{hint}</span>}A space means “and”, a comma “or”, and a minus
        “not”. Quote text that has spaces.
      </p>
    </div>
  );
}
