import type { Advance, QueueUpdate } from "@/lib/review/queue/advance-queue";
import type { Queue } from "@/lib/review/queue/queue";
import type { TrajectoryOutline } from "@/lib/review/queue/trajectory-outline";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import type { TurnView } from "@/lib/review/turn-view";
import type { Change } from "@/lib/review/verdicts/change";
import { turnKey, turnRef, type RewriteRef, type TurnRef } from "@/lib/trajectory/model/status";
import type { ActionResult } from "../../helpers/use-action";
import type { Outbox } from "./outbox";
import { TurnCache } from "./turn-cache";
import { UpcomingTurns } from "./upcoming-turns";

export interface Shown extends Pick<QueueUpdate, "remaining" | "heldBy" | "cannotPass"> {
  at: TurnRef;
  /** Each is undefined while it loads. */
  turn: TurnView | undefined;
  trajectory: TrajectoryOutline | undefined;
  /** The turns around `at`, as far as they have loaded. */
  rail: OutlineTurn[];
  /** A version that has replaced the one on screen. It is offered, so that text never changes while being read. */
  newer: TurnView | null;
  /** `waiting` for the server to name the next turn, or `ended` if it had none. Keys are off in both. */
  phase: "reading" | "waiting" | "ended";
}

export interface SessionDependencies {
  outbox: Outbox;
  /** Tells the server where the reviewer is, which renews their leases, and fetches the turns ahead. */
  advance: (request: Advance) => Promise<QueueUpdate>;
  showInfo: (message: string) => void;
  showWarning: (message: string) => void;
}

const PREFETCH_COUNT = 12;
const RETRY_MS = 1500;
const LEASE_RENEWAL_MS = 30_000;
// With the skipped turns, this stays under the server's limit on a list.
const MAX_UNSAVED_LISTED = 400;

export const rewriteRef = (view: TurnView): RewriteRef => ({
  ...turnRef(view),
  version: view.rewrite?.version ?? 0,
});

/** One visit to a queue: where the reviewer is, and the turns ahead, fetched so that moving on needs no wait. */
export class Session {
  readonly cache = new TurnCache();
  readonly upcoming: UpcomingTurns;
  readonly outbox: Outbox;
  shown: Shown;
  shownSince = 0;
  private readonly listeners = new Set<() => void>();
  /** Turns changed in this tab since the last request began. Its answer is out of date for them. */
  private readonly changedSinceRequest = new Set<string>();
  private fetching: "no" | "yes" | "again" = "no";
  private timer?: ReturnType<typeof setTimeout>;
  private isOpen = false;

  constructor(
    readonly queue: Queue,
    readonly reviewer: string,
    { at, queueUpdate }: { at: TurnRef; queueUpdate: QueueUpdate },
    private readonly dependencies: SessionDependencies,
  ) {
    this.outbox = dependencies.outbox;
    this.upcoming = new UpcomingTurns(queue);
    this.shown = {
      ...queueUpdate,
      at,
      turn: undefined,
      trajectory: undefined,
      rail: [],
      newer: null,
      phase: "reading",
    };
    this.applyUpdate(queueUpdate, at);
    const { turn } = this.shown;
    const isWaiting =
      turn && (queue.order !== "disputed" ? turn.status === "pending" : turn.status === "disputed");
    if (isWaiting) this.upcoming.markJudged(rewriteRef(turn), false);
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Starts fetching and listening. Returns a function that stops both. */
  open(): () => void {
    const stopListening = this.outbox.onAnswer((change, result) => this.onSaveAnswered(change, result));
    [this.isOpen, this.shownSince] = [true, Date.now()];
    this.prefetch();
    return () => {
      this.isOpen = false;
      clearTimeout(this.timer);
      stopListening();
    };
  }

  update(change: Partial<Shown> = {}): void {
    const { at } = { ...this.shown, ...change };
    const [turn, trajectory] = [
      this.cache.views.get(turnKey(at)),
      this.cache.trajectories.get(at.trajectoryId),
    ];
    this.shown = {
      ...this.shown,
      ...change,
      turn: trajectory && turn,
      trajectory,
      rail: this.cache.railAround(at),
    };
    for (const listener of this.listeners) listener();
  }

  /** Shows a turn as it will be once a change is saved. */
  showOptimistically(view: TurnView, remainingDelta = 0): void {
    this.changedSinceRequest.add(turnKey(view));
    this.cache.put(view);
    this.update({ remaining: Math.max(0, this.shown.remaining + remainingDelta) });
  }

  goTo(turn: TurnRef): void {
    if (this.shown.turn) this.upcoming.putBack(rewriteRef(this.shown.turn));
    this.arrive(turn);
    this.prefetch();
  }

  moveOn(): void {
    const next = this.next();
    if (next) this.arrive(next);
    else this.update({ phase: "waiting" });
    // Otherwise the save's answer will fetch more.
    if (!next || this.outbox.unsaved.length === 0) this.prefetch();
  }

  /** Fetches a turn again and shows it without asking, for when the reviewer had it regenerated. */
  reload(turn: TurnRef): void {
    this.cache.views.delete(turnKey(turn));
    this.update({ newer: null });
    this.prefetch();
  }

  showNewer(): void {
    if (this.shown.newer) this.cache.put(this.shown.newer);
    this.update({ newer: null });
  }

  private next(): TurnRef | undefined {
    const isWanted = (turn: TurnRef): boolean =>
      !this.cache.trajectories.get(turn.trajectoryId)?.excludedBy &&
      !this.outbox.unsaved.some((one) => one.step.kind === "verdict" && turnKey(one) === turnKey(turn));
    return this.upcoming.after(this.shown.at, isWanted);
  }

  private arrive(turn: TurnRef): void {
    if (this.shown.newer) this.cache.put(this.shown.newer);
    this.shownSince = Date.now();
    this.update({ at: turnRef(turn), phase: "reading", heldBy: null, newer: null });
  }

  private onSaveAnswered(change: Change, result: ActionResult<TurnView>): void {
    const key = turnKey(change);
    this.changedSinceRequest.add(key);
    // A later change to the same turn is already on screen.
    if (!this.outbox.unsaved.some((later) => turnKey(later) === key)) {
      const view = this.cache.views.get(key);
      if (result.ok)
        this.receive(result.value, change.step.kind === "edit" || change.step.kind === "restore");
      else this.cache.views.delete(key);
      if (!result.ok && view) this.upcoming.markJudged(rewriteRef(view), false);
      if (!result.ok && change.step.kind === "exclude") this.cache.trajectories.delete(change.trajectoryId);
    }
    const judged = change.step.kind === "verdict" ? change.step.version : undefined;
    if (result.ok && typeof judged === "number" && judged !== result.value.rewrite?.version)
      this.dependencies.showWarning(
        `Turn ${change.turnIndex} got another rewrite while you were reading. Your verdict is kept for the one that you saw.`,
      );
    this.update();
    this.prefetch();
  }

  private receive(view: TurnView, isOwnText = false): void {
    const { turn, phase } = this.shown;
    const isBeingRead = turn !== undefined && phase === "reading" && turnKey(turn) === turnKey(view);
    if (isBeingRead && !isOwnText && turn.rewrite?.version !== view.rewrite?.version)
      return this.update({ newer: view });
    this.cache.put(view);
    if (isBeingRead) this.update({ newer: null });
  }

  private applyUpdate(
    { views, trajectories, pages, upcoming, remaining, heldBy, cannotPass }: QueueUpdate,
    askedAt: TurnRef,
  ): void {
    const unsaved = new Set(this.outbox.unsaved.map(turnKey));
    for (const trajectory of trajectories) this.cache.trajectories.set(trajectory.id, trajectory);
    for (const view of views)
      if (!unsaved.has(turnKey(view)) && !this.changedSinceRequest.has(turnKey(view))) this.receive(view);
    for (const page of pages) this.cache.putPage(page);
    this.upcoming.replace(upcoming);
    const isStillThere = turnKey(askedAt) === turnKey(this.shown.at);
    if (!isStillThere) {
      const left = this.cache.views.get(turnKey(askedAt));
      if (left) this.upcoming.putBack(rewriteRef(left));
    }
    const isUpToDate = unsaved.size === 0 && this.changedSinceRequest.size === 0;
    this.update({ cannotPass, ...(isStillThere && { heldBy }), ...(isUpToDate && { remaining }) });
  }

  /** One request at a time: a call during one makes another follow it. */
  private prefetch(): void {
    if (!this.isOpen) return;
    if (this.fetching !== "no") return void (this.fetching = "again");
    clearTimeout(this.timer);
    this.fetching = "yes";
    this.changedSinceRequest.clear();
    const { at, phase } = this.shown;
    const passed = [
      ...this.upcoming.skippedTurns,
      ...this.outbox.unsaved
        .filter(({ step }) => step.kind === "verdict")
        .slice(-MAX_UNSAVED_LISTED)
        .map(turnRef),
    ];
    const body: Advance = {
      queue: this.queue,
      at,
      passed,
      count: PREFETCH_COUNT,
      ...this.cache.evictAndList(at),
    };
    const finish = (waitMs: number): void => {
      const isWanted = this.fetching === "again";
      this.fetching = "no";
      if (isWanted && waitMs !== RETRY_MS) this.prefetch();
      else this.timer = setTimeout(() => this.prefetch(), waitMs);
    };
    this.dependencies.advance(body).then(
      (queueUpdate) => {
        this.applyUpdate(queueUpdate, at);
        if (this.shown.phase === "waiting")
          this.stopWaiting(phase === "waiting" && this.fetching !== "again");
        finish(LEASE_RENEWAL_MS);
      },
      () => finish(RETRY_MS),
    );
  }

  /** `isFinal` if the answer was to a request made since the reviewer moved on. */
  private stopWaiting(isFinal: boolean): void {
    const { at, turn, trajectory } = this.shown;
    const next = this.next();
    if (next) return this.arrive(next);
    if (!isFinal || this.upcoming.reopenSkipped(at)) return void (this.fetching = "again");
    const isLast = turn && !trajectory?.excludedBy && this.upcoming.isWaiting(rewriteRef(turn));
    if (isLast) this.dependencies.showInfo("This is the last turn that is waiting.");
    this.update({ phase: isLast ? "reading" : "ended" });
  }
}
