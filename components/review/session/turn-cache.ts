import type { Advance } from "@/lib/review/queue/advance-queue";
import { viewStamp } from "@/lib/review/queue/orders";
import { pageKey, pagesAround } from "@/lib/review/queue/rail-pages";
import type { LoadedPage, TrajectoryOutline } from "@/lib/review/queue/trajectory-outline";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import type { TurnView } from "@/lib/review/turn-view";
import { turnKey, type TurnRef } from "@/lib/trajectory/model/status";
import { worstSeverity } from "@/lib/turns/severity";

const MAX_CACHED_TURNS = 150;

/** The turns and trajectories that this tab has fetched, with its own changes applied. */
export class TurnCache {
  readonly views = new Map<string, TurnView>();
  readonly trajectories = new Map<string, TrajectoryOutline>();
  private readonly pages = new Map<string, OutlineTurn[]>();

  put(view: TurnView): void {
    this.views.delete(turnKey(view));
    this.views.set(turnKey(view), view);
    for (const page of pagesAround(view)) {
      const turns = this.pages.get(pageKey(page));
      if (turns) this.putPage({ ...page, turns });
    }
  }

  /** A page may have been read before this tab's changes were saved, so its rows follow the views. */
  putPage(page: LoadedPage): void {
    const turns = page.turns.map((turn) => {
      const view = this.views.get(turnKey({ ...page, turnIndex: turn.turnIndex }));
      if (!view) return turn;
      const [{ status, badAction }, severity] = [view, worstSeverity(view.rewrite?.findings ?? [])];
      const isSame = turn.status === status && turn.badAction === badAction && turn.severity === severity;
      return isSame ? turn : { ...turn, status, badAction, severity };
    });
    this.pages.set(pageKey(page), turns);
  }

  railAround(turn: TurnRef): OutlineTurn[] {
    return pagesAround(turn).flatMap((page) => this.pages.get(pageKey(page)) ?? []);
  }

  changeTrajectory(id: string, change: Partial<TrajectoryOutline>): void {
    const trajectory = this.trajectories.get(id);
    if (trajectory) this.trajectories.set(id, { ...trajectory, ...change });
  }

  /** Evicts the oldest turns, except the one on screen, and lists what is left so that the server need not send it again. */
  evictAndList(current: TurnRef): Pick<Advance, "viewStamps" | "trajectoryIds" | "pageKeys"> {
    for (const key of [...this.views.keys()].slice(0, -MAX_CACHED_TURNS))
      if (key !== turnKey(current)) this.views.delete(key);
    const views = [...this.views.values()];
    for (const id of this.trajectories.keys())
      if (!views.some(({ trajectoryId }) => trajectoryId === id)) this.trajectories.delete(id);
    const needed = new Set([current, ...views].flatMap(pagesAround).map(pageKey));
    for (const key of this.pages.keys()) if (!needed.has(key)) this.pages.delete(key);
    return {
      viewStamps: views.map((view) => viewStamp(view, view.rewrite?.version ?? null)),
      trajectoryIds: [...this.trajectories.keys()],
      pageKeys: [...this.pages.keys()],
    };
  }
}
