import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { queueKey } from "@/lib/review/queue/orders";
import { at, FakeBrowser, FakeServer, QUEUE, textOf, wait } from "@/tests/support/review-session";
import { giveVerdict, saveEdit, skip, undo, versionOnScreen } from "./changes";
import { draftKey } from "./drafts";
import { Session, type Shown } from "./session";
import { takeUndo, type Undo } from "./undo-stack";

const RETRY_MS = 1500;
const LEASE_RENEWAL_MS = 30_000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Ana's review screen, open at the first of so many pending turns. */
async function openReview(length: number) {
  const server = new FakeServer(length);
  const { outbox, page } = new FakeBrowser(server).openTab("ana");
  const messages: string[] = [];
  const show = (message: string): void => void messages.push(message);
  const request = {
    queue: QUEUE,
    at: at(1),
    passed: [],
    count: 1,
    viewStamps: [],
    trajectoryIds: [],
    pageKeys: [],
  };
  const session = new Session(
    QUEUE,
    "ana",
    { at: at(1), queueUpdate: server.answer(request) },
    { outbox, advance: server.advance, showInfo: show, showWarning: show },
  );
  const close = session.open();
  await wait();
  return {
    ...{ server, session, page, messages, close },
    approve: () => giveVerdict(session, session.shown.turn!, { decision: "approve" }),
    undoLast: () => undo(session, takeUndo(queueKey(QUEUE)) as Undo),
    edit(thought: string) {
      const turn = session.shown.turn!;
      saveEdit(session, turn, textOf(thought), versionOnScreen(session, turn));
    },
    /** The turn that can be read, or else what the screen shows instead. */
    onScreen: () =>
      session.shown.phase === "reading" ? (session.shown.turn?.turnIndex ?? "loading") : session.shown.phase,
    /** Every value that the screen shows from now on, however briefly. */
    watch<Value>(read: (shown: Shown) => Value): Set<Value> {
      const values = new Set([read(session.shown)]);
      session.subscribe(() => values.add(read(session.shown)));
      return values;
    },
  };
}

describe("moving on", () => {
  test("the rail is a window that follows the reviewer, and keeps their verdicts", async () => {
    const { session, approve } = await openReview(320);
    const ends = () => [session.shown.rail[0]?.turnIndex, session.shown.rail.at(-1)?.turnIndex];
    approve();
    expect(ends()).toEqual([1, 100]);
    session.goTo(at(260));
    await wait();
    expect(ends()).toEqual([201, 320]);
    session.goTo(at(2));
    expect(session.shown.rail[0]?.status).toBe("approved");
  });

  test("a verdict shows the next turn before the server answers", async () => {
    const { server, session, approve, onScreen } = await openReview(3);
    approve();
    expect(onScreen()).toBe(2);
    expect(session.shown.remaining).toBe(2);
    expect(session.shown.rail[0]?.status).toBe("approved");
    await wait();
    expect(server.saved).toMatchObject([{ turnIndex: 1, reviewer: "ana", step: { version: 1 } }]);
  });

  test("prefetching keeps ahead of the reviewer through a long queue", async () => {
    const { approve, onScreen } = await openReview(40);
    for (let next = 2; next <= 40; next++) {
      approve();
      expect(onScreen()).toBe(next);
      await wait();
    }
  });

  test("offline, it uses up the prefetched turns, waits, and goes on once the server is back", async () => {
    const { server, approve, onScreen } = await openReview(15);
    server.isOffline = true;
    for (let count = 0; count < 13; count++) approve();
    await wait(3 * RETRY_MS);
    expect(onScreen()).toBe("waiting");

    server.isOffline = false;
    await wait(RETRY_MS);
    expect(onScreen()).toBe(14);
    expect(server.saved.map(({ turnIndex }) => turnIndex)).toEqual([
      1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
    ]);
  });

  test("leases are renewed while the screen is open, and not after", async () => {
    const { server, close } = await openReview(3);
    await wait(2 * LEASE_RENEWAL_MS);
    expect(server.advances).toHaveLength(3);
    close();
    await wait(2 * LEASE_RENEWAL_MS);
    expect(server.advances).toHaveLength(3);
  });
});

describe("skipping, and the end of a queue", () => {
  test("skipped turns come back after all the others, and then the queue ends", async () => {
    const { server, session, approve, onScreen } = await openReview(4);
    const visited = [];
    const skipTurn = (): void => skip(session);
    for (const act of [skipTurn, approve, skipTurn, approve, approve, approve]) {
      act();
      await wait();
      visited.push(onScreen());
    }
    expect(visited).toEqual([2, 3, 4, 1, 3, "ended"]);
    expect(server.saved[0]).toMatchObject({ turnIndex: 1, step: { kind: "skip" } });
    expect(session.shown.remaining).toBe(0);
  });

  test("a skipped turn is not shown again while an unread one waits, even offline", async () => {
    const { server, session, approve, onScreen } = await openReview(4);
    server.isOffline = true;
    skip(session);
    skip(session);
    session.goTo(at(1));
    approve();
    expect(onScreen()).toBe(3);
    approve();
    expect(onScreen()).toBe(4);
  });

  test("skipping the only turn left stays on it, and says why", async () => {
    const { session, messages, onScreen } = await openReview(1);
    skip(session);
    await wait();
    expect(onScreen()).toBe(1);
    expect(messages).toEqual(["This is the last turn that is waiting."]);
  });

  test("an answer from before the last verdict does not end the queue", async () => {
    const { server, approve, watch, onScreen } = await openReview(2);
    server.turn(2).status = "approved";
    const deliver = server.delay("advance");
    await wait(LEASE_RENEWAL_MS);
    await deliver();
    const deliverLate = server.delay("advance");
    await wait(LEASE_RENEWAL_MS);
    server.rewrite(2, "Written since.");
    const phases = watch(({ phase }) => phase);
    approve();
    await deliverLate();
    expect(onScreen()).toBe(2);
    expect(phases).not.toContain("ended");
  });
});

describe("undo", () => {
  test("it returns to the turn and retracts that verdict, one verdict at a time", async () => {
    const { server, session, approve, undoLast, onScreen } = await openReview(4);
    approve();
    approve();
    await wait();
    undoLast();
    expect(session.shown).toMatchObject({ turn: { turnIndex: 2, status: "pending" }, remaining: 3 });
    undoLast();
    expect(session.shown).toMatchObject({ turn: { turnIndex: 1, status: "pending" }, remaining: 4 });
    await wait();
    const [first, second, ...retractions] = server.saved;
    expect(retractions.map(({ step }) => step)).toEqual([
      { kind: "retract", of: second?.requestId },
      { kind: "retract", of: first?.requestId },
    ]);
    approve();
    expect(onScreen()).toBe(2);
  });

  test("it takes back the verdict that ended the queue", async () => {
    const { server, approve, undoLast, onScreen } = await openReview(1);
    approve();
    await wait();
    expect(onScreen()).toBe("ended");
    undoLast();
    await wait();
    expect([onScreen(), server.turn(1).status]).toEqual([1, "pending"]);
  });

  test("it restores the text from before an edit that is not saved yet", async () => {
    const { server, session, edit, undoLast } = await openReview(2);
    edit("Mine.");
    undoLast();
    expect(session.shown.turn?.rewrite?.thought).toBe("First draft.");
    await wait();
    const [edited, restored] = server.saved;
    expect(restored?.step).toEqual({ kind: "restore", replaces: edited?.requestId, version: 1 });
  });

  test("it never reaches into another queue", async () => {
    (await openReview(2)).approve();
    expect(takeUndo(queueKey({ ...QUEUE, order: "second" }))).toBeUndefined();
  });
});

describe("a refused change", () => {
  const REFUSAL = { ok: false, code: "conflict", error: "It has changed." } as const;

  test("a verdict's turn is pending again, and comes back in the queue", async () => {
    const { server, session, page, approve } = await openReview(2);
    server.failure = REFUSAL;
    approve();
    await wait();
    expect(page.errors).toEqual(["Not saved. It has changed."]);
    expect(session.shown.remaining).toBe(2);

    server.failure = null;
    approve();
    await wait();
    expect(session.shown).toMatchObject({ phase: "reading", turn: { turnIndex: 1, status: "pending" } });
  });

  test("an edit becomes its author's draft, and the stored text is shown again", async () => {
    const { server, session, page, edit } = await openReview(2);
    server.failure = REFUSAL;
    edit("Mine.");
    await wait();
    expect(session.shown.turn?.rewrite?.thought).toBe("First draft.");
    expect(page.drafts.get(draftKey(at(1), "ana"))?.text).toEqual(textOf("Mine."));
    expect(page.drafts.has(draftKey(at(1), "ben"))).toBe(false);
  });
});

describe("a stale answer", () => {
  const firstTurn = ({ rail, remaining }: Shown): string => `${rail[0]?.status}, ${remaining} left`;

  test.each(["before", "after"])(
    "it does not revert a verdict when it comes %s the save's",
    async (order) => {
      const { server, approve, watch } = await openReview(3);
      const [deliverSave, deliverStale] = [server.delay("save"), server.delay("advance")];
      approve();
      const shown = watch(firstTurn);
      await wait(LEASE_RENEWAL_MS);
      for (const deliver of order === "before" ? [deliverStale, deliverSave] : [deliverSave, deliverStale])
        await deliver();
      expect([...shown]).toEqual(["approved, 2 left"]);
    },
  );

  test("the answer to a verdict does not revert its undo", async () => {
    const { approve, undoLast, watch } = await openReview(3);
    approve();
    undoLast();
    const shown = watch(firstTurn);
    await wait();
    expect([...shown]).toEqual(["pending, 3 left"]);
  });

  test("the answer to an edit does not revert a later edit", async () => {
    const { session, edit, watch } = await openReview(2);
    edit("Mine.");
    edit("Mine, improved.");
    const shown = watch(({ turn }) => turn?.rewrite?.thought);
    await wait();
    expect([...shown]).toEqual(["Mine, improved."]);
    expect(session.shown.newer).toBeNull();
  });
});

describe("another rewrite of the turn on screen", () => {
  async function rewrittenWhileReading() {
    const review = await openReview(3);
    review.server.rewrite(1, "Second draft.");
    review.server.rewrite(2, "Second draft.");
    await wait(LEASE_RENEWAL_MS);
    return review;
  }

  test("it is offered, and shown only when the reviewer asks", async () => {
    const { session } = await rewrittenWhileReading();
    expect(session.shown).toMatchObject({
      turn: { rewrite: { version: 1 } },
      newer: { rewrite: { version: 2 } },
    });
    session.showNewer();
    expect(session.shown).toMatchObject({ turn: { rewrite: { version: 2 } }, newer: null });
  });

  test("a verdict is for the version that was read, and a turn not yet read is up to date", async () => {
    const { server, session, messages, approve } = await rewrittenWhileReading();
    approve();
    expect(session.shown.turn).toMatchObject({ turnIndex: 2, rewrite: { version: 2 } });
    await wait();
    expect(server.saved).toMatchObject([{ turnIndex: 1, step: { kind: "verdict", version: 1 } }]);
    expect(messages).toEqual([expect.stringContaining("Turn 1 got another rewrite while you were reading")]);
  });
});
