// The rail shows a window of a trajectory's turns, which is sent in pages so that moving on resends nothing.
import type { TurnRef } from "../../trajectory/model/status";

const PAGE_TURNS = 50;

export interface RailPage {
  trajectoryId: string;
  from: number;
  to: number;
}

export const pageKey = ({ trajectoryId, from }: RailPage): string => `${trajectoryId}/${from}`;

/** The page that holds a turn, and one on either side. The last may lie past the trajectory's end. */
export function pagesAround({ trajectoryId, turnIndex }: TurnRef): RailPage[] {
  const own = turnIndex - ((turnIndex - 1) % PAGE_TURNS);
  return [own - PAGE_TURNS, own, own + PAGE_TURNS]
    .filter((from) => from >= 1)
    .map((from) => ({ trajectoryId, from, to: from + PAGE_TURNS - 1 }));
}
