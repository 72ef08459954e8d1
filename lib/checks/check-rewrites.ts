import { db, type Db } from "../platform/db/client";
import { requireExecutedTurn } from "../trajectory/change-turns";
import type { RewriteText } from "../trajectory/rewrite-text";
import type { TurnRef } from "../trajectory/status";
import type { Finding } from "./finding";
import { loadCheckable, type Checkable } from "./load-checkable";
import { runChecks, type Checked } from "./run-checks";
import { checksStamp, loadSwitchedOff } from "./settings";
import { wordingOf } from "./text/words";

interface Written {
  turnIndex: number;
  text: RewriteText;
}

/** The findings that a text would get if it were saved now. */
export async function checkDraft(turn: TurnRef, text: RewriteText): Promise<Finding[]> {
  await requireExecutedTurn(db(), turn);
  const { checked } = await checkRewrites(db(), await loadCheckable(turn.trajectoryId), [{ ...turn, text }]);
  return checked.flatMap(({ findings }) => findings);
}

/** Runs the checks that are switched on. It stores nothing. `areCurrent` if these take their turns' places. */
export async function checkRewrites<Rewrite extends Written>(
  tx: Db,
  { trajectoryId, momentAt }: Checkable,
  rewrites: Rewrite[],
  { areCurrent = true } = {},
): Promise<{ checked: (Rewrite & Checked)[]; stamp: string }> {
  const off = await loadSwitchedOff(tx);
  const stored = await tx.$queryRaw<{ turnIndex: number; thought: string }[]>`
    SELECT "turnIndex", thought FROM "TurnState" JOIN "Rewrite" USING ("trajectoryId", "turnIndex", version)
    WHERE "trajectoryId" = ${trajectoryId}`;
  const thoughts = new Map(stored.map(({ turnIndex, thought }) => [turnIndex, thought]));
  if (areCurrent) for (const { turnIndex, text } of rewrites) thoughts.set(turnIndex, text.thought);

  const turnsByWording = new Map<string, number[]>();
  for (const [turnIndex, thought] of thoughts) {
    const wording = wordingOf(thought);
    turnsByWording
      .set(wording, turnsByWording.get(wording) ?? [])
      .get(wording)
      ?.push(turnIndex);
  }
  const checked = rewrites.map((rewrite) => {
    const { turnIndex, text } = rewrite;
    const repeats = turnsByWording.get(wordingOf(text.thought))?.filter((other) => other < turnIndex).length;
    return { ...rewrite, ...runChecks(text, momentAt(turnIndex), { repeats, off }) };
  });
  return { checked, stamp: checksStamp(off) };
}
