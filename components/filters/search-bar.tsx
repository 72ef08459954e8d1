"use client";

import clsx from "clsx";
import { LoaderCircle, Search, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useId, useRef, useState, useTransition, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { describeError } from "@/lib/platform/errors";
import { MAX_QUERY_LENGTH, type Mistake } from "@/lib/trajectory/selection/query";
import { queryOf, rowsOf, selectionOf, type Selection } from "@/lib/trajectory/selection/selection";
import type { Suggestion } from "@/lib/trajectory/selection/suggestions";
import { fetchJson } from "../helpers/fetch-json";
import { useForecast } from "../helpers/use-forecast";
import { Button, ButtonLink } from "../ui/button";
import { CONTROL } from "../ui/field";
import { Kbd } from "../ui/kbd";
import { MistakeNotice } from "./mistake-notice";
import { SuggestionList, useSuggestions } from "./suggestion-list";
import { useQueryAddress } from "./use-query-address";

interface Props {
  selection: Selection;
  /** In `queryOf(selection)`. */
  mistake?: Mistake;
  /** The page's forms act on the selection, so none is sent until the bar's text has been applied. */
  guardsForms?: boolean;
}

/** The query is kept in the address, so that it can be shared and survives a reload. */
export function SearchBar({ selection, mistake: mistakeInAddress, guardsForms = false }: Props) {
  const [applied, rows] = [queryOf(selection), rowsOf(selection)];
  const [router, addressOf, id] = [useRouter(), useQueryAddress(), useId()];
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(applied);
  // Null while the suggestions are closed.
  const [caret, setCaret] = useState<number | null>(null);
  const [active, setActive] = useState(-1);
  const [checked, setChecked] = useState<{ text: string; mistake?: Mistake; applies?: string }>();
  const [isLoading, startLoading] = useTransition();
  const suggestions = useSuggestions(caret === null ? null : { query: text, caret, rows });
  const { items } = suggestions;

  // A link or the Back button replaces the text. The bar's own query does not, since more may have been typed since.
  const [lastApplied, setLastApplied] = useState(applied);
  if (applied !== lastApplied) {
    setLastApplied(applied);
    if (applied !== checked?.applies) setText(applied);
    setChecked(undefined);
  }
  const mistake = checked?.text === text ? checked.mistake : text === applied ? mistakeInAddress : undefined;
  const hint = useHint(selection);
  const isApplied = tidy(text) === tidy(applied);
  const notice = mistake ?? (isApplied ? hint : undefined);

  function edit(next: string, at: number, isOpen: boolean): void {
    flushSync(() => {
      setText(next);
      setActive(-1);
    });
    input.current?.focus();
    input.current?.setSelectionRange(at, at);
    setCaret(isOpen ? at : null);
  }

  const latest = useRef("");
  function apply(query: string): void {
    setCaret(null);
    latest.current = query;
    startLoading(async () => {
      const found = await check(query);
      if (latest.current !== query) return;
      setChecked({ text: query, mistake: found, applies: found ? undefined : tidy(query) });
      if (!found) startLoading(() => router.push(addressOf(query), { scroll: false }));
    });
  }

  function take({ query, caret: at, isComplete }: Suggestion): void {
    edit(query, at, !isComplete);
    if (isComplete) apply(query);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    const chosen = items[active];
    if (event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const step = event.key === "ArrowDown" ? 1 : -1;
      if (caret === null) setCaret(event.currentTarget.selectionStart);
      else if (!suggestions.isStale)
        setActive(((active + 1 + step + items.length + 1) % (items.length + 1)) - 1);
    } else if (chosen && (event.key === "Enter" || event.key === "Tab")) take(chosen);
    else if (event.key === "Enter") apply(text);
    else if (event.key === "Escape" && caret !== null) setCaret(null);
    else return;
    event.preventDefault();
  }

  useEffect(() => {
    function onSlash(event: globalThis.KeyboardEvent): void {
      const isTyping =
        event.target instanceof Element &&
        event.target.closest("input:not([type=checkbox]), textarea, select, [role=dialog]");
      if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.setSelectionRange(MAX_QUERY_LENGTH, MAX_QUERY_LENGTH);
    }
    document.addEventListener("keydown", onSlash);
    return () => document.removeEventListener("keydown", onSlash);
  }, []);

  useEffect(() => {
    if (!guardsForms || isApplied) return;
    function refuse(event: Event): void {
      event.preventDefault();
      event.stopPropagation();
      input.current?.focus();
    }
    window.addEventListener("submit", refuse, true);
    return () => window.removeEventListener("submit", refuse, true);
  }, [guardsForms, isApplied]);

  const openAtCaret = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    setCaret(currentTarget.selectionStart);
    setActive(-1);
  };
  const isOpen = caret !== null && (items.length > 0 || suggestions.hint !== undefined);
  const Icon = isLoading ? LoaderCircle : Search;
  return (
    <div role="search" className="space-y-2">
      <div className="flex gap-2">
        <div className="relative min-w-0 flex-1">
          <Icon
            className={clsx("absolute top-2.5 left-2.5 size-4 text-muted", isLoading && "animate-spin")}
          />
          <input
            ref={input}
            role="combobox"
            aria-label="Search and filter"
            aria-autocomplete="list"
            aria-expanded={isOpen}
            aria-controls={id}
            aria-activedescendant={isOpen && items[active] ? `${id}-${active}` : undefined}
            aria-invalid={mistake !== undefined}
            aria-describedby={mistake && `${id}-mistake`}
            placeholder="All trajectories. Search, or filter like outcome:resolved -risk:loop"
            maxLength={MAX_QUERY_LENGTH}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            value={text}
            onChange={(event) => {
              setText(event.target.value);
              openAtCaret(event);
            }}
            onClick={openAtCaret}
            onKeyDown={onKeyDown}
            onKeyUp={(event) =>
              caret !== null && /^(Arrow(Left|Right)|Home|End)$/.test(event.key) && openAtCaret(event)
            }
            onBlur={() => (guardsForms && !isApplied ? apply(text) : setCaret(null))}
            className={clsx(
              CONTROL,
              "h-9 w-full px-9! font-mono text-[0.8125rem] placeholder:font-sans",
              mistake && "border-bad",
            )}
          />
          <span className="absolute inset-y-0 right-0.5 flex w-9 items-center justify-center text-muted">
            {text ? (
              <Button tone="quiet" aria-label="Clear the query" onClick={() => take(NOTHING)}>
                <X />
              </Button>
            ) : (
              <Kbd>/</Kbd>
            )}
          </span>
          {isOpen && <SuggestionList {...{ id, active, suggestions }} onTake={take} />}
        </div>
        {Object.keys(rows).length > 0 && (
          <ButtonLink
            href={addressOf(applied, Object.keys(rows))}
            title="Use all that match"
            className="h-9!"
          >
            Only the ticked rows <X />
          </ButtonLink>
        )}
      </div>
      {notice && (
        <MistakeNotice
          tone={mistake ? "bad" : "neutral"}
          id={`${id}-mistake`}
          query={mistake ? text : applied}
          mistake={notice}
          onFix={(query, at) => take({ text: query, query, caret: at, isComplete: true })}
        />
      )}
    </div>
  );
}

const NOTHING: Suggestion = { text: "", query: "", caret: 0, isComplete: true };

/** A value in the query that no trajectory has. Mistyped under a minus, it would quietly keep everything. */
function useHint(selection: Selection): Mistake | undefined {
  const request = selection.where ? { query: queryOf(selection) } : null;
  const { value, isStale } = useForecast<{ hint?: Mistake }>("/api/query/check", request);
  return request && !isStale ? value?.hint : undefined;
}

async function check(query: string): Promise<Mistake | undefined> {
  try {
    const request = { method: "POST", body: JSON.stringify({ query }) };
    return (await fetchJson<{ mistake?: Mistake }>("/api/query/check", request)).mistake;
  } catch (error) {
    return { message: `The query could not be checked. ${describeError(error)}` };
  }
}

/** The text as it comes back from the address. */
const tidy = (query: string): string => queryOf(selectionOf(query));
