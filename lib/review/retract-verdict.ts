import { z } from "zod";
import { FilmroomError } from "../platform/errors";
import { changeTurns } from "../trajectory/change-turns";
import { turnRefSchema } from "../trajectory/inputs";
import { refreshStanding } from "./refresh-standing";

export const retractionSchema = turnRefSchema.extend({ requestId: z.uuid() });
export type NewRetraction = z.infer<typeof retractionSchema>;

/** Undoes one's own verdict by adding a retraction. Whatever stood before it stands again. */
export async function retractVerdict(
  { trajectoryId, turnIndex, requestId }: NewRetraction,
  reviewer: string,
): Promise<void> {
  await changeTurns(trajectoryId, async (tx) => {
    const verdicts = await tx.verdict.findMany({ where: { trajectoryId, turnIndex, requestId } });
    const others = verdicts.find((verdict) => verdict.reviewer !== reviewer);
    if (others) throw new FilmroomError("conflict", `Only ${others.reviewer} can withdraw this verdict.`);
    await tx.retraction.createMany({
      data: verdicts.map(({ id }) => ({ verdictId: id })),
      skipDuplicates: true,
    });
    await refreshStanding(
      tx,
      trajectoryId,
      verdicts.map((verdict) => verdict.turnIndex),
    );
  });
}
