import { db } from "../platform/db/client";
import type { RewriteText } from "../trajectory/model/rewrite-text";
import type { TurnRef } from "../trajectory/model/status";
import { requireExecutedTurn } from "../turns/change-turns";
import type { Finding } from "./finding";
import type { Checkable } from "./load-checkable";
import { openCheckable } from "./open-checkable";
import { STOCK_REPEATS } from "./rules/superficial";
import { runChecks, type Checked } from "./run-checks";
import { wordingOf } from "./text/words";

/** Runs the checks that are switched on. It stores nothing. */
export function checkRewrite(
  { momentAt, off, wordings }: Checkable,
  turnIndex: number,
  text: RewriteText,
): Checked {
  const wording = wordingOf(text.thought);
  let repeats = 0;
  for (const [other, itsWording] of wordings) if (other < turnIndex && itsWording === wording) repeats++;
  return runChecks(text, momentAt(turnIndex), { repeats, off });
}

/**
 * Records turns' new [Thought]s, or null for none. Returns the other turns whose wording became stock, or stopped being so,
 * which must be checked again: otherwise findings would depend on the order in which turns were saved.
 */
export function setThoughts({ wordings }: Checkable, thoughts: Map<number, string | null>): number[] {
  const before = turnsWithStockWording(wordings);
  for (const [turnIndex, thought] of thoughts)
    if (thought === null) wordings.delete(turnIndex);
    else wordings.set(turnIndex, wordingOf(thought));
  const after = turnsWithStockWording(wordings);
  return [...wordings.keys()].filter((turn) => !thoughts.has(turn) && before.has(turn) !== after.has(turn));
}

function turnsWithStockWording(wordings: Checkable["wordings"]): Set<number> {
  const repeats = new Map<string, number>();
  const stock = new Set<number>();
  for (const [turnIndex, wording] of [...wordings].sort(([a], [b]) => a - b)) {
    const earlier = repeats.get(wording) ?? 0;
    if (earlier >= STOCK_REPEATS) stock.add(turnIndex);
    repeats.set(wording, earlier + 1);
  }
  return stock;
}

/** The findings that a text would get if it were saved now. */
export async function checkDraft(turn: TurnRef, text: RewriteText): Promise<Finding[]> {
  await requireExecutedTurn(db(), turn);
  return checkRewrite(await openCheckable(turn.trajectoryId), turn.turnIndex, text).findings;
}
