import { z } from "zod";
import { db } from "../../platform/db/client";
import { trajectoryIdSchema, turnRefSchema } from "../../trajectory/model/inputs";
import { turnKey, type RewriteRef, type TurnRef, type TurnStatus } from "../../trajectory/model/status";
import { turnList } from "../../turns/select-turns";
import { loadCounts } from "../spot-checks/read-spot-checks";
import { cannotPass } from "../spot-checks/result";
import type { TurnView } from "../turn-view";
import { saveBookmark } from "./bookmark";
import { leaseTurns, type Leased } from "./lease-turns";
import { isBlind, viewStamp } from "./orders";
import { queueSchema, type Queue } from "./queue";
import { loadQueueViews } from "./queue-view";
import { pageKey, pagesAround } from "./rail-pages";
import { loadOutline, loadRailPage, type LoadedPage, type TrajectoryOutline } from "./trajectory-outline";
import { countWaiting } from "./waiting-turns";

const MAX_LIST_LENGTH = 1000;

export const advanceSchema = z.object({
  queue: queueSchema,
  at: turnRefSchema.nullable(),
  passed: z.array(turnRefSchema).max(MAX_LIST_LENGTH).default([]),
  count: z.int().min(1).max(30),
  /** What the browser has already. */
  viewStamps: z.array(z.string().max(200)).max(MAX_LIST_LENGTH).default([]),
  trajectoryIds: z.array(trajectoryIdSchema).max(MAX_LIST_LENGTH).default([]),
  pageKeys: z.array(z.string().max(200)).max(MAX_LIST_LENGTH).default([]),
});
export type Advance = z.output<typeof advanceSchema>;

export interface QueueUpdate extends Leased {
  remaining: number;
  /** A spot check that no further answer could make pass. */
  cannotPass: boolean;
  views: TurnView[];
  trajectories: TrajectoryOutline[];
  pages: LoadedPage[];
}

/** Records where a reviewer is, and returns that turn, its neighbours and the queue's next turns, unless the browser has them. */
export async function advanceQueue(advance: Advance, reviewer: string): Promise<QueueUpdate> {
  // Only the count grows with the size of the queue, so it runs beside all the rest.
  const [remaining, update] = await Promise.all([
    countWaiting(advance.queue, reviewer),
    moveOn(advance, reviewer),
  ]);
  return { ...update, remaining };
}

async function moveOn(advance: Advance, reviewer: string): Promise<Omit<QueueUpdate, "remaining">> {
  const { queue, at } = advance;
  const leased = await leaseTurns(advance, reviewer);
  if (at) await saveBookmark(reviewer, queue, at);

  const near = at ? [0, 1, -1].map((by) => ({ ...at, turnIndex: at.turnIndex + by })) : [];
  const wanted = await existing([...near, ...leased.upcoming]);
  const missing = wanted.filter((turn) => !isCached(turn, queue, advance.viewStamps));
  const missingIds = [...new Set(wanted.map(({ trajectoryId }) => trajectoryId))].filter(
    (id) => !advance.trajectoryIds.includes(id),
  );
  const missingPages = new Map(wanted.flatMap(pagesAround).map((page) => [pageKey(page), page]));
  for (const key of advance.pageKeys) missingPages.delete(key);
  const [views, trajectories, pages, hasFailed] = await Promise.all([
    loadQueueViews(missing, queue),
    Promise.all(missingIds.map((id) => loadOutline(id, queue))),
    Promise.all([...missingPages.values()].map((page) => loadRailPage(page, queue))),
    queue.spotCheck !== undefined && loadCounts(db(), queue.spotCheck).then(cannotPass),
  ]);
  return { ...leased, cannotPass: hasFailed, views, trajectories, pages };
}

type State = RewriteRef & { status: TurnStatus };

function existing(turns: TurnRef[]): Promise<State[]> {
  return db()
    .$queryRaw`SELECT "trajectoryId", "turnIndex", version, status FROM "TurnState" WHERE ("trajectoryId", "turnIndex") IN (${turnList(turns)})`;
}

function isCached(turn: State, queue: Queue, stamps: string[]): boolean {
  // Sending a blind view again when its status changed would give that away.
  if (!isBlind(queue)) return stamps.includes(viewStamp(turn, turn.version));
  const start = queue.spotCheck === undefined ? `${turnKey(turn)}/${turn.version}/` : `${turnKey(turn)}/`;
  return stamps.some((stamp) => stamp.startsWith(start));
}
