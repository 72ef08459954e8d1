import { specificsSchema } from "../../checks/stored";
import { db } from "../../platform/db/client";
import { turnRef, type TurnRef } from "../../trajectory/model/status";
import { loadPlainView, type PlainTurnView } from "../turn-view";

/**
 * A drawn turn has the version that was drawn, whatever has replaced it, or the copy that was planted in its place.
 * Any other turn has no rewrite, since a copy may have borrowed from it.
 */
export async function loadDrawnView(turn: TurnRef, spotCheckId: number): Promise<PlainTurnView> {
  const draw = await db().spotCheckTurn.findFirst({
    where: { spotCheckId, ...turnRef(turn), draw: { not: null } },
  });
  // The same queries for a real turn as for a planted one, so that both take as long.
  const [view, copy] = await Promise.all([
    loadPlainView(turn, draw?.version),
    db().plantedDefect.findUnique({ where: { id: draw?.plantedId ?? 0 } }),
  ]);
  if (!draw || !view.rewrite) return { ...view, rewrite: null };
  const { version, origin, author } = view.rewrite;
  const { obs, thought, act, specifics } = copy ?? view.rewrite;
  // Named one by one: the stored text's hash, for one, would not fit a copy.
  const rewrite = { version, origin, author, obs, thought, act, specifics: specificsSchema.parse(specifics) };
  return { ...view, status: "pending", rewrite: { ...rewrite, findings: [] } };
}
