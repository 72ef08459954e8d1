"use client";

import clsx from "clsx";
import { useRouter, useSearchParams } from "next/navigation";
import { useMemo, useState, type MouseEvent, type ReactNode } from "react";
import { SWRConfig } from "swr";
import type { Landmarks } from "@/lib/review/reader/landmarks";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { href } from "../helpers/href";
import { Link } from "../ui/link";
import { Header } from "./header/header";
import { Jumps } from "./jumps";
import { KeyHelp } from "./key-help";
import { keyHint, KEYS, useKeys } from "./keys";
import { Sidebar } from "./outline/sidebar";
import { TABS, type Tab } from "./tabs";
import { TurnList } from "./turns/turn-list";
import { ReadingContext, type Reading } from "./use-list-item";
import { useAddress, usePosition } from "./use-position";

interface Props extends Omit<Reading, "trajectoryId"> {
  trajectory: TrajectoryRow;
  landmarks: Landmarks;
  tab: Tab;
  /** The turn that is the run's closing answer. */
  answerTurn?: number;
  /** On the tab of turns, what comes before the first one. On any other, the whole tab. */
  children: ReactNode;
}

/** What it fetches is cached until the trajectory is left. */
const OWN_CACHE = { provider: () => new Map() };

export function Reader({ trajectory, landmarks, tab, answerTurn, revision, reviewer, children }: Props) {
  const { id } = trajectory;
  const [router, parameters] = [useRouter(), useSearchParams()];
  const list = parameters.get("list");
  const position = usePosition(trajectory.turns);
  const [search, setSearch] = useState(parameters.get("search")?.slice(0, 200) ?? "");
  const reading = useMemo(() => ({ trajectoryId: id, revision, reviewer }), [id, revision, reviewer]);

  const addressOf = (shown: Tab, turn = position.turn): string =>
    href(`/trajectories/${id}`, { tab: shown !== "turns" && shown, turn: turn || null, search, list });
  useAddress(addressOf(tab), revision);
  useKeys(Object.fromEntries(TABS.map((one) => [one, () => router.push(addressOf(one))])));

  function open(turn: number): void {
    position.goTo(turn);
    if (tab !== "turns") router.push(addressOf("turns", turn));
  }

  /** A link to a turn or a tab of this trajectory keeps the explorer's list, and a turn needs no new page. */
  function followOwnLink(event: MouseEvent): void {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (link?.pathname !== location.pathname || wantsNewTab) return;
    const asked = new URLSearchParams(link.search);
    const askedTab = TABS.find((one) => one === asked.get("tab"));
    if (!askedTab && !asked.has("turn")) return;
    event.preventDefault();
    if (askedTab) router.push(addressOf(askedTab) + link.hash);
    else open(Number(asked.get("turn")));
  }

  return (
    <SWRConfig value={OWN_CACHE}>
      <ReadingContext value={reading}>
        <div className="flex h-[calc(100dvh-3rem)] min-h-[30rem] flex-col" onClickCapture={followOwnLink}>
          <div className="border-b bg-surface px-4 pt-3">
            <Header {...{ trajectory, landmarks, list }} />
            <div className="mt-1.5 flex flex-wrap items-center gap-x-3">
              <nav aria-label="Parts of the trajectory" className="mr-auto -mb-px -ml-2 flex flex-wrap">
                {TABS.map((one) => (
                  <Link
                    key={one}
                    href={addressOf(one)}
                    aria-current={one === tab ? "page" : undefined}
                    {...keyHint(one)}
                    className={clsx(
                      "flex h-9 items-center border-b-2 px-2 font-medium whitespace-nowrap",
                      one === tab ? "border-accent" : "border-b-transparent text-muted hover:text-ink",
                    )}
                  >
                    {KEYS[one].does}
                  </Link>
                ))}
              </nav>
              <Jumps stops={landmarks.stops} turn={position.turn} onFound={open} />
              <KeyHelp />
            </div>
          </div>
          {tab === "turns" ? (
            <div className="flex min-h-0 flex-1 max-md:flex-col">
              <Sidebar
                {...{ position, search }}
                turnCount={trajectory.turns}
                loops={landmarks.loops}
                onSearch={setSearch}
              />
              <TurnList {...{ trajectory, position, search, answerTurn }} opening={children} />
            </div>
          ) : (
            <div
              role="region"
              aria-label={KEYS[tab].does}
              tabIndex={0}
              className="relative min-h-0 flex-1 overflow-y-auto"
            >
              <div className="mx-auto max-w-7xl space-y-4 p-4">{children}</div>
            </div>
          )}
        </div>
      </ReadingContext>
    </SWRConfig>
  );
}
