import { replaceBehavior } from "../../behavior/store-behavior";
import { loadCheckable } from "../../checks/load-checkable";
import { db } from "../../platform/db/client";
import { describeError } from "../../platform/errors";
import { addImportedRewrites, type ImportedRewrite } from "../../rewrite/add-rewrite";
import { loadTranscript } from "../../trajectory/load-transcript";
import { rewriteTextSchema } from "../../trajectory/model/inputs";
import { commandsRun, hasCommands, type Turn } from "../../trajectory/model/turn";
import { dropSearchEntry } from "../../trajectory/search/search-index";
import { changeTurns } from "../../turns/change-turns";
import { resetTurn } from "../../turns/turn-state";
import { reportFailure, type ImportReport } from "../import-report";
import { differ } from "../same-run/compare-runs";
import { addMarks } from "../same-run/marks";
import { readStored } from "./read-stored";
import { textRow } from "./encode-run";
import { trajectoryRow, type PreparedRun, type ScoredRun } from "./prepare-run";
import { linkToStored } from "./store-trajectories";

const MAX_CANDIDATES = 50;

function sameCommands(one: Turn, other: Turn | undefined): boolean {
  return (
    other !== undefined &&
    hasCommands(
      one,
      commandsRun(other).map(({ text }) => text),
    )
  );
}

/** Finds the stored original of a rewritten copy, or the reverse. Among several, the one with most commands in common. */
export async function findOriginalOrCopy(prepared: PreparedRun): Promise<string | null> {
  const { run, rewrites, contextHash } = prepared;
  const candidates = await db().trajectory.findMany({
    where: { contextHash, duplicateOf: null, ...(rewrites.length === 0 && { lacksOriginal: true }) },
    orderBy: [{ lacksOriginal: "asc" }, { position: "asc" }],
    take: MAX_CANDIDATES,
  });
  let best: { id: string; agreed: number } | undefined;
  // A student trained on rewrites replies in the same form, so a run by another model is not a copy.
  for (const { id } of candidates.filter(({ model }) => !model || !run.model || model === run.model)) {
    const stored = await readStored(id);
    if (!stored || areTwoRuns(prepared, stored)) continue;
    const agreed = commandsInCommon(prepared, stored);
    if (!best || agreed > best.agreed) best = { id, agreed };
  }
  return best?.id ?? null;
}

type Compared = Pick<PreparedRun, "run" | "rewrites" | "print">;

const commandsInCommon = ({ run }: Compared, other: Compared): number =>
  run.turns.filter((turn) => sameCommands(turn, other.run.turns[turn.index - 1])).length;

/**
 * Of two records with the same observations, at least one of them in rewritten form. A student writes that form
 * itself, and an edit prints nothing, so two of its runs can see the same and do different things.
 */
export function areTwoRuns(one: Compared, other: Compared): boolean {
  const areBothRewritten = one.rewrites.length > 0 && other.rewrites.length > 0;
  const commandsDiffer = commandsInCommon(one, other) < one.run.turns.length;
  const areNamedApart =
    one.run.format === other.run.format &&
    (differ(one.print.key, other.print.key) || differ(one.run.cost, other.run.cost));
  return areBothRewritten ? commandsDiffer || areNamedApart : commandsDiffer && areNamedApart;
}

export async function attachRewrites(
  trajectoryId: string,
  prepared: PreparedRun,
  report: ImportReport,
): Promise<void> {
  const trajectory = await loadCheckable(trajectoryId);
  const { turns } = trajectory.transcript;
  const accepted: ImportedRewrite[] = [];
  for (const { turn, text } of prepared.rewrites) {
    const parsed = rewriteTextSchema.safeParse(text);
    if (!sameCommands(turn, turns[turn.index - 1])) refuse(report, prepared, turn.index, COMMAND_DIFFERS);
    else if (!parsed.success) refuse(report, prepared, turn.index, describeError(parsed.error));
    else accepted.push({ turnIndex: turn.index, text: parsed.data, author: null });
  }
  const counts = await changeTurns(trajectoryId, (tx) => addImportedRewrites(tx, trajectory, accepted));
  report.rewrites += counts.imported;
  report.keptRewrites += counts.kept;
}

/** Fills in the original's thoughts and commands on a trajectory that was first imported as a rewritten copy. */
export async function adoptOriginal(
  trajectoryId: string,
  original: ScoredRun,
  collectionId: number,
  report: ImportReport,
): Promise<void> {
  const copy = await loadTranscript(trajectoryId);
  await changeTurns(trajectoryId, async (tx) => {
    await tx.trajectory.update({
      where: { id: trajectoryId },
      // The checks read the original's thoughts, so the findings are remade when the import ends.
      data: { ...trajectoryRow(original), id: trajectoryId, checkedInputs: null },
    });
    await tx.trajectoryText.update({ where: { trajectoryId }, data: textRow(original) });
    for (const turn of original.run.turns) {
      await tx.turn.updateMany({ where: { trajectoryId, index: turn.index }, data: turn });
      const copied = copy.turns[turn.index - 1];
      const isSame = sameCommands(turn, copied);
      if (isSame && turn.sourceMasked === copied?.sourceMasked) continue;
      const where = { trajectoryId, turnIndex: turn.index };
      if (!isSame && (await tx.turnState.findFirst({ where }))?.version)
        refuse(report, original, turn.index, COMMAND_DIFFERS);
      await resetTurn(tx, trajectoryId, turn);
    }
    await replaceBehavior(tx, trajectoryId, original.scored);
    await dropSearchEntry(tx, trajectoryId);
    await addMarks(tx, trajectoryId, original.marks);
    await linkToStored(tx, [{ ...original, id: trajectoryId }], collectionId);
  });
  report.attached++;
}

const COMMAND_DIFFERS = "its command differs from the original's";

function refuse(report: ImportReport, { path, line }: PreparedRun, turnIndex: number, why: string): void {
  reportFailure(report, path, `Line ${line}: the rewrite of turn ${turnIndex} was refused: ${why}.`);
}
