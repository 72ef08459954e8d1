// Stand-ins for the server and the browser, for the review session's tests. They need fake timers.
import { vi } from "vitest";
import type { ActionResult } from "../../components/helpers/use-action";
import type { Draft } from "../../components/review/session/drafts";
import { Outbox } from "../../components/review/session/outbox";
import type { JsonStorage } from "../../components/review/session/storage";
import type { Advance, QueueUpdate } from "../../lib/review/queue/advance-queue";
import { viewStamp } from "../../lib/review/queue/orders";
import { pageKey, pagesAround } from "../../lib/review/queue/rail-pages";
import type { TurnView } from "../../lib/review/turn-view";
import type { Change } from "../../lib/review/verdicts/change";

export const QUEUE = { selection: {}, order: "trajectory" } as const;
export const at = (turnIndex: number) => ({ trajectoryId: "run", turnIndex });
export const textOf = (thought: string) => ({ obs: "It ran.", thought, act: "Read main.py." });

/** Runs whatever is ready, and any timers due within `ms`. */
export const wait = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

function pendingTurn(turnIndex: number, version = 1, thought = "First draft."): TurnView {
  return {
    ...at(turnIndex),
    status: "pending",
    rewrite: { ...textOf(thought), version, origin: "model", author: null, findings: [], specifics: [] },
    thought: { head: "", tail: "", omitted: 0 },
    ...{ observation: [], commands: [], result: [], verdicts: [], comments: [], tags: [], risks: [] },
    ...{ badAction: false, refused: false, sourceMasked: false, comparison: null },
  };
}

/** One trajectory of pending turns. */
export class FakeServer {
  readonly turns: TurnView[];
  readonly saved: (Change & { reviewer: string })[] = [];
  readonly advances: Advance[] = [];
  isOffline = false;
  /** While set, the answer to every save. */
  failure: Extract<ActionResult<never>, { ok: false }> | null = null;
  private readonly delays: { save?: Promise<void>; advance?: Promise<void> } = {};

  constructor(length: number) {
    this.turns = Array.from({ length }, (_, position) => pendingTurn(position + 1));
  }

  turn(turnIndex: number): TurnView {
    return this.turns[turnIndex - 1]!;
  }

  rewrite(turnIndex: number, thought: string): void {
    this.turns[turnIndex - 1] = pendingTurn(turnIndex, this.turn(turnIndex).rewrite!.version + 1, thought);
  }

  /** Until the returned function is called, saves do not arrive, or answers to `advance` do not come back. */
  delay(kind: "save" | "advance"): () => Promise<unknown> {
    let release = (): void => undefined;
    this.delays[kind] = new Promise((resolve) => (release = resolve));
    return () => (release(), wait());
  }

  save = async (change: Change, reviewer: string): Promise<ActionResult<TurnView>> => {
    await this.delays.save;
    if (this.isOffline) throw new TypeError("Failed to fetch");
    if (this.failure) return this.failure;
    this.saved.push({ ...change, reviewer });
    const { step, turnIndex } = change;
    const turn = this.turn(turnIndex);
    if (step.kind === "verdict" && step.version === turn.rewrite?.version)
      turn.status = step.verdict.decision === "approve" ? "approved" : "rejected";
    if (step.kind === "retract") turn.status = "pending";
    if (step.kind === "edit") this.rewrite(turnIndex, step.text.thought);
    return { ok: true, value: structuredClone(this.turn(turnIndex)) };
  };

  advance = async (request: Advance): Promise<QueueUpdate> => {
    if (this.isOffline) throw new TypeError("Failed to fetch");
    this.advances.push(request);
    const update = this.answer(request);
    await this.delays.advance;
    return update;
  };

  /** As `advanceQueue` does: the pending turns from here on and then from the start, and the views that the tab lacks. */
  answer({ at: current, passed, count, viewStamps, trajectoryIds, pageKeys }: Advance): QueueUpdate {
    const here = current!.turnIndex;
    const upcoming = [...this.turns.slice(here), ...this.turns.slice(0, here - 1)]
      .filter((turn) => turn.status === "pending" && !passed.some((one) => one.turnIndex === turn.turnIndex))
      .slice(0, count);
    const views = this.turns
      .filter((turn) => Math.abs(turn.turnIndex - here) <= 1 || upcoming.includes(turn))
      .filter((turn) => !viewStamps.includes(viewStamp(turn, turn.rewrite!.version)));
    const outline = {
      ...{
        id: "run",
        title: "A run",
        model: "teacher",
        tournament: null,
        outcome: null,
        invalidSubmission: false,
      },
      ...{ excludedBy: null, exclusionNote: null, previous: null, next: null },
      turnCount: this.turns.length,
    };
    const pages = pagesAround(current!)
      .filter((page) => !pageKeys.includes(pageKey(page)))
      .map((page) => ({
        ...page,
        turns: this.turns.slice(page.from - 1, page.to).map(({ turnIndex, status }) => ({
          ...{ turnIndex, status, severity: null, badAction: false, refused: false, sourceMasked: false },
          ...{ tags: [], risks: [], summary: null, commandCount: 1, failed: false },
        })),
      }));
    return structuredClone({
      upcoming: upcoming.map(({ turnIndex, rewrite }) => ({ ...at(turnIndex), version: rewrite!.version })),
      views,
      trajectories: trajectoryIds.includes("run") ? [] : [outline],
      pages,
      remaining: this.turns.filter(({ status }) => status === "pending").length,
      heldBy: null,
      cannotPass: false,
    });
  }
}

/** Its tabs share storage and locks. */
export class FakeBrowser {
  readonly stored = new Map<string, string>();
  private readonly locks = new Map<string, Promise<unknown>>();
  private readonly storage: JsonStorage = {
    keys: () => [...this.stored.keys()],
    read: (key) => JSON.parse(this.stored.get(key) ?? "null"),
    write: (key, value) =>
      void (value ? this.stored.set(key, JSON.stringify(value)) : this.stored.delete(key)),
  };

  constructor(private readonly server: FakeServer) {}

  openTab(reviewer: string) {
    const page = {
      errors: [] as string[],
      drafts: new Map<string, Draft>(),
      signInPrompt: null as string | null,
      warnsBeforeClosing: false,
      reloads: 0,
    };
    let isClosed = false;
    let releaseLocks = (): void => undefined;
    const closed = new Promise<void>((resolve) => (releaseLocks = resolve));
    const outbox = new Outbox({
      save: (change, name) => (isClosed ? new Promise(() => undefined) : this.server.save(change, name)),
      storage: this.storage,
      withLock: (key, work) => {
        const free = this.locks.get(key) ?? Promise.resolve();
        this.locks.set(
          key,
          free.then(() => isClosed || Promise.race([work(), closed])),
        );
      },
      setDraft: (key, draft) => page.drafts.set(key, draft),
      showError: (message) => page.errors.push(message),
      promptSignIn: (name) => (page.signInPrompt = name),
      warnBeforeClosing: (isOn) => (page.warnsBeforeClosing = isOn),
      reloadPage: () => page.reloads++,
    });
    outbox.open(reviewer);
    function close(): void {
      isClosed = true;
      releaseLocks();
    }
    return { outbox, page, close };
  }
}
