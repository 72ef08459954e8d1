import { turnRef, type TurnRef } from "../../trajectory/model/status";
import { advanceQueue, type QueueUpdate } from "./advance-queue";
import { loadBookmark } from "./bookmark";
import { leaseTurns } from "./lease-turns";
import { isBlind, isInOrder, queueKey } from "./orders";
import type { Queue } from "./queue";

const DEFAULT_QUEUE: Queue = { selection: {}, order: "trajectory" };

export interface OpenedQueue {
  queue: Queue;
  /** Null if nothing is waiting, or others have all of it. */
  start: { at: TurnRef; queueUpdate: QueueUpdate } | null;
}

/** With no queue, it is the one that the reviewer was last in, unless they finished that. */
export async function openQueue(
  asked: Queue | null,
  turn: TurnRef | null,
  reviewer: string,
): Promise<OpenedQueue> {
  const bookmark = await loadBookmark(reviewer);
  const queue = asked ?? bookmark?.queue ?? DEFAULT_QUEUE;
  const left = bookmark && queueKey(bookmark.queue) === queueKey(queue) ? bookmark.at : null;
  // A blind queue chooses for the reviewer.
  const at = (!isBlind(queue) && turn) || (await firstFrom(left, queue, reviewer));
  if (!at) return asked ? { queue, start: null } : openQueue(DEFAULT_QUEUE, null, reviewer);
  const queueUpdate = await advanceQueue(
    { queue, at, passed: [], count: 1, viewStamps: [], trajectoryIds: [], pageKeys: [] },
    reviewer,
  );
  return { queue, start: { at, queueUpdate } };
}

async function firstFrom(left: TurnRef | null, queue: Queue, reviewer: string): Promise<TurnRef | null> {
  // From just before the bookmark, so that its own turn comes first if it still waits.
  const at = left && isInOrder(queue) ? { ...left, turnIndex: left.turnIndex - 1 } : null;
  const [first] = (await leaseTurns({ queue, at, passed: [], count: 1 }, reviewer)).upcoming;
  return first ? turnRef(first) : at && firstFrom(null, queue, reviewer);
}
