import { z } from "zod";
import { loadCheckable } from "../checks/load-checkable";
import { refreshFlags } from "../checks/store-findings";
import { FilmroomError } from "../platform/errors";
import { addRewrite } from "../rewrite/add-rewrite";
import { changeTurns, requireExecutedTurn } from "../trajectory/change-turns";
import { ordinalSchema, rewriteTextSchema, turnRefSchema } from "../trajectory/inputs";
import { refreshStanding } from "./refresh-standing";

/** `replaces` is the version that was on screen, or null if there was none. */
const replacementSchema = turnRefSchema.extend({ replaces: ordinalSchema.nullable() });

export const editSchema = replacementSchema.extend({ text: rewriteTextSchema });
export type Edit = z.infer<typeof editSchema>;

export const restorationSchema = replacementSchema.extend({ version: ordinalSchema.nullable() });
export type Restoration = z.infer<typeof restorationSchema>;

/** A person's edit is a new version, pending like any other. */
export async function editRewrite(edit: Edit, reviewer: string): Promise<number> {
  const trajectory = await loadCheckable(edit.trajectoryId);
  return changeTurns(edit.trajectoryId, async (tx) => {
    const { trajectoryId, turnIndex, replaces, text } = edit;
    const { version } = await requireExecutedTurn(tx, edit);
    if (version !== replaces) {
      // The same edit is sent again when its answer was lost.
      const same = { trajectoryId, turnIndex, version: version ?? 0, author: reviewer, ...text };
      if (version && (await tx.rewrite.count({ where: same })) > 0) return version;
      throw replacedMeanwhile(turnIndex);
    }
    return addRewrite(tx, trajectory, { turnIndex, text, origin: "person", author: reviewer });
  });
}

/** Makes an earlier version, or none, current again, with the verdicts that it had. This is how an edit is undone. */
export async function restoreVersion(restoration: Restoration): Promise<void> {
  const { trajectoryId, turnIndex, version } = restoration;
  await changeTurns(trajectoryId, async (tx) => {
    const { version: current } = await requireExecutedTurn(tx, restoration);
    if (current !== restoration.replaces && current !== version) throw replacedMeanwhile(turnIndex);
    const rewrite =
      version === null
        ? null
        : await tx.rewrite.findFirst({
            where: { trajectoryId, turnIndex, version },
          });
    if (version !== null && !rewrite)
      throw new FilmroomError("not-found", `Turn ${turnIndex} has no version ${version}.`);
    await tx.turnState.updateMany({
      where: { trajectoryId, turnIndex },
      data: { version, origin: rewrite?.origin ?? null },
    });
    await refreshFlags(tx, [trajectoryId]);
    await refreshStanding(tx, trajectoryId, [turnIndex]);
  });
}

function replacedMeanwhile(turnIndex: number): FilmroomError {
  return new FilmroomError("conflict", `Turn ${turnIndex} got another rewrite while you were looking at it.`);
}
