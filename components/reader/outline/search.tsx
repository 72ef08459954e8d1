import { ChevronDown, ChevronUp, Search as SearchIcon, X } from "lucide-react";
import { use, useEffect, useEffectEvent, useMemo, useRef, useState, type KeyboardEvent } from "react";
import useSWRImmutable from "swr/immutable";
import { Virtualizer } from "virtua";
import { formatCount } from "@/lib/platform/text/plural";
import type { MatchCount, RunMatch } from "@/lib/review/reader/matches";
import { fetchJson } from "../../helpers/fetch-json";
import { href } from "../../helpers/href";
import { visible } from "../../turn/terminal-text";
import { Button } from "../../ui/button";
import { Kbd } from "../../ui/kbd";
import { ErrorNotice } from "../../ui/notice";
import { keyHint, KEYS, useKeys } from "../keys";
import { ReadingContext, useListItem } from "../use-list-item";
import type { Position } from "../use-position";
import { useFollowing } from "./outline";
import { OutlineRow } from "./outline-row";

const TYPING_PAUSE_MS = 250;

interface Props {
  /** What is being searched for, which lags behind the field. */
  text: string;
  position: Position;
  onSearch: (text: string) => void;
}

export function Search({ text, position, onSearch }: Props) {
  const { trajectoryId } = use(ReadingContext);
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(text);
  // The chosen match is `steps` on from the first in or after `turn`. A search from the address must not leave its turn.
  const [choice, setChoice] = useState({ turn: position.turn, steps: 0, staysPut: true });

  const { data: count, error } = useSWRImmutable<MatchCount, Error>(
    text && href(`/api/trajectories/${trajectoryId}/matches/count`, { text, turn: choice.turn }),
    fetchJson,
  );
  const { total = 0, before = 0 } = count ?? {};
  const index = total === 0 ? null : (((before + choice.steps) % total) + total) % total;
  const { item: match } = useListItem<RunMatch>("matches", index === null ? null : index + 1, { text });

  const show = useEffectEvent(() => {
    if (match && (!choice.staysPut || match.turnIndex === position.turn))
      position.goTo(match.turnIndex, { ...match, text });
  });
  // Not on `match` itself, which a refresh fetches again.
  useEffect(() => show(), [match?.turnIndex, match?.part, choice]);

  function searchFor(wanted: string): void {
    setChoice({ turn: position.turn, steps: 0, staysPut: false });
    onSearch(wanted);
  }
  const searchAfterPause = useEffectEvent(searchFor);
  useEffect(() => {
    if (typed === text) return;
    const timer = setTimeout(() => searchAfterPause(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, text]);

  const step = (by: number): void => setChoice((old) => ({ ...old, steps: old.steps + by, staysPut: false }));
  function clear(): void {
    setTyped("");
    onSearch("");
    field.current?.blur();
  }
  function onKeyDown({ key, shiftKey }: KeyboardEvent): void {
    if (key === "Escape") clear();
    if (key !== "Enter") return;
    if (typed === text) step(shiftKey ? -1 : 1);
    else searchFor(typed);
  }
  useKeys({
    search: () => (field.current?.focus(), field.current?.select()),
    nextMatch: () => step(1),
    previousMatch: () => step(-1),
  });

  const stepButton = (name: "previousMatch" | "nextMatch") => (
    <Button
      tone="quiet"
      className="size-6! px-0!"
      disabled={total === 0}
      aria-label={KEYS[name].does}
      {...keyHint(name)}
      onClick={() => step(name === "nextMatch" ? 1 : -1)}
    >
      {name === "nextMatch" ? <ChevronDown /> : <ChevronUp />}
    </Button>
  );
  return (
    <>
      <div
        role="search"
        className="m-2 flex h-8 shrink-0 items-center rounded-md border pr-1 pl-2 text-muted has-[input:focus]:border-accent"
      >
        <SearchIcon className="size-3.5 shrink-0" />
        <input
          ref={field}
          value={typed}
          maxLength={200}
          spellCheck={false}
          aria-label={KEYS.search.does}
          placeholder={KEYS.search.does}
          className="h-full min-w-0 flex-1 px-2 text-ink outline-none placeholder:text-muted"
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onKeyDown}
        />
        <span role="status" className="mr-1 text-xs whitespace-nowrap tabular-nums">
          {count && (index === null ? "No match" : `${formatCount(index + 1)} of ${formatCount(total)}`)}
        </span>
        {text ? (
          <>
            {stepButton("previousMatch")}
            {stepButton("nextMatch")}
            <Button tone="quiet" className="size-6! px-0!" aria-label="End the search" onClick={clear}>
              <X />
            </Button>
          </>
        ) : (
          <Kbd>/</Kbd>
        )}
      </div>
      <ErrorNotice error={error?.message} />
      {index !== null && (
        <Matches
          key={text}
          {...{ text, total }}
          current={index}
          onChoose={(chosen) => step(chosen - index)}
        />
      )}
    </>
  );
}

interface MatchesProps {
  text: string;
  total: number;
  current: number;
  onChoose: (index: number) => void;
}

function Matches({ text, total, current, onChoose }: MatchesProps) {
  const list = useFollowing(current);
  const indexes = useMemo(() => ({ length: total }), [total]);
  return (
    <nav
      aria-label="Matches"
      className="min-h-0 flex-1 overflow-y-auto px-1.5 pb-1.5 [overflow-anchor:none] max-md:hidden"
    >
      <Virtualizer ref={list} data={indexes} keepMounted={[current]}>
        {(_, index) => (
          <OutlineRow
            key={index}
            isCurrent={index === current}
            className="h-12"
            onClick={() => onChoose(index)}
          >
            <MatchLines text={text} number={index + 1} />
          </OutlineRow>
        )}
      </Virtualizer>
    </nav>
  );
}

function MatchLines({ text, number }: { text: string; number: number }) {
  const { item } = useListItem<RunMatch>("matches", number, { text });
  if (!item) return <span className="sr-only">Match {number}</span>;
  const { turnIndex, part, times, excerpt } = item;
  const [before, match, after] = excerpt.map((piece) =>
    visible(part === "command" ? piece.replace(/\\n/g, " ").replace(/\\"/g, '"') : piece),
  );
  return (
    <span className="min-w-0 flex-1 space-y-0.5">
      <span className="block">
        {turnIndex > 0 ? `Turn ${turnIndex} · ${part}` : part === "system" ? "System prompt" : "Task"}
        {times > 1 && ` · ${formatCount(times)} times`}
      </span>
      <span className="block truncate font-mono text-ink">
        {before}
        <mark className="bg-warn-soft font-semibold text-ink">{match}</mark>
        {after}
      </span>
    </span>
  );
}
