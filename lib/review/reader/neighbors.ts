import { listTrajectories, type Order } from "../../trajectory/list-trajectories";
import { searchedText, type Selection } from "../../trajectory/selection/selection";
import { matchingTurns } from "../../turns/matching-turns";

export interface Neighbor {
  id: string;
  title: string;
  /** The first turn that made it match, if the selection is about turns. */
  turn?: number;
  /** The text that the selection searches for. */
  search?: string;
}

export type Neighbors = Record<"previous" | "next", Neighbor | null>;

/** The rows above and below a trajectory in the explorer. It need not match any longer, as after it was excluded. */
export async function findNeighbors(id: string, selection: Selection, order: Order): Promise<Neighbors> {
  const find = async (anchor: { before: string } | { after: string }): Promise<Neighbor | null> => {
    const [row] = (await listTrajectories(selection, { size: 1, ...order, ...anchor })).rows;
    if (!row) return null;
    const matches = await matchingTurns(selection, [row.id]);
    return { id: row.id, title: row.title, turn: matches[row.id]?.turns[0], search: searchedText(selection) };
  };
  const [previous, next] = await Promise.all([find({ before: id }), find({ after: id })]);
  return { previous, next };
}
