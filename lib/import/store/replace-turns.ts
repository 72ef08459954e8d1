import { isDeepStrictEqual } from "node:util";
import { loadScoring } from "../../behavior/settings";
import { replaceBehavior, scoreTranscript } from "../../behavior/store-behavior";
import { withEarlierTask } from "../../curation/describe/describe-run";
import { db, type Db } from "../../platform/db/client";
import { insertRows } from "../../platform/db/insert-rows";
import { loadTranscript } from "../../trajectory/load-transcript";
import { isRewritable, turnSchema, type Turn } from "../../trajectory/model/turn";
import { dropSearchEntry } from "../../trajectory/search/search-index";
import { changeTurns } from "../../turns/change-turns";
import { renumberTurns, turnsWithWork, type TurnPairs } from "../../turns/move-turns";
import { addTurnStates, resetTurn } from "../../turns/turn-state";
import { addMarks } from "../same-run/marks";
import { matchTurns } from "../same-run/match-turns";
import { setAside, storedTurns } from "./duplicates";
import { textRow } from "./encode-run";
import { trajectoryRow, type PreparedRun } from "./prepare-run";
import { addSourceLabels } from "./store-trajectories";

export interface Replacement {
  turnsBefore: number;
  turnsAfter: number;
  /** Turns that are new, or that read differently. */
  changed: number;
  /** Old turns that are gone and had a rewrite, verdict or comment, and the excluded copy that now holds those. */
  setAside: { id: string; turns: number[] } | null;
}

interface Options {
  /** The source that the caller found the trajectory to be read from. */
  replaces: string;
  /** Columns to set besides those that the reading gives. */
  columns: { sourceHash: string; readWith?: number; name?: string; source?: string };
  /** Runs in the same transaction. */
  also?: (tx: Db) => Promise<void>;
}

/**
 * Gives a trajectory the turns of a longer log, or of a better reading. It keeps its id, and whatever belongs to a turn
 * that is still there. Returns null, and does nothing, if another import has replaced its source meanwhile.
 */
export async function replaceTurns(
  id: string,
  reading: PreparedRun,
  { replaces, columns, also }: Options,
): Promise<Replacement | null> {
  const row = await db().trajectory.findUniqueOrThrow({
    where: { id },
    select: {
      title: true,
      round: true,
      arena: true,
      exitStatus: true,
      givenTask: true,
      givenRepository: true,
    },
  });
  const facts = {
    ...factsOf(reading),
    ...withEarlierTask(reading.description, row),
    // A game is titled by its player and round, which a record read alone may not give.
    ...(row.round !== null && { title: row.title }),
    ...(row.arena && { arena: row.arena }),
  };
  const source = { ...facts, exitStatus: facts.exitStatus ?? row.exitStatus };
  const scored = scoreTranscript(reading.run, source, await loadScoring());
  return changeTurns(id, async (tx) => {
    if ((await tx.trajectory.count({ where: { id, sourceHash: replaces } })) === 0) return null;
    const [before, work] = [await storedTurns(tx, id), await turnsWithWork(tx, id)];
    const badActions = work.flatMap(({ badAction, turnIndex }) => (badAction ? turnIndex : []));
    const pairs = matchTurns(before, reading.run.turns, badActions);
    const displaced = work.map(({ turnIndex }) => turnIndex).filter((index) => !pairs.has(index));
    const copyId = displaced.length > 0 ? await setAside(tx, id, displaced) : null;
    const changed = await writeTurns(tx, id, before, reading.run.turns, pairs);

    const isShifted = before.some(({ index }) => pairs.get(index) !== index);
    await tx.trajectory.update({
      where: { id },
      // The checks read the turns, so the findings are remade when the job ends.
      data: { ...facts, ...columns, checkedInputs: null, ...(isShifted && { turnsChangedAt: new Date() }) },
    });
    const { outcome } = reading.run;
    if (outcome) {
      await tx.trajectory.updateMany({ where: { id, outcomeFrom: null }, data: { outcome } });
      await tx.trajectory.updateMany({ where: { id }, data: { ownOutcome: outcome } });
    }
    await addSourceLabels(tx, [{ id, labels: reading.labels }]);
    await tx.trajectoryText.update({ where: { trajectoryId: id }, data: textRow(reading) });
    await replaceBehavior(tx, id, scored);
    await dropSearchEntry(tx, id);
    await addMarks(tx, id, reading.marks);
    await also?.(tx);
    return {
      turnsBefore: before.length,
      turnsAfter: reading.run.turns.length,
      changed: changed.length,
      setAside: copyId ? { id: copyId, turns: displaced } : null,
    };
  });
}

/** What a reading does not say stays as it is, since it may have come from a tournament or a file beside the source. */
function factsOf(reading: PreparedRun) {
  const { format, contextHash, splitGroup, lacksOriginal, secretCount, scannedWith, turnCount, ...row } =
    trajectoryRow(reading);
  return {
    ...{ format, contextHash, splitGroup, lacksOriginal, secretCount, scannedWith, turnCount },
    model: row.model,
    arena: row.arena,
    cost: row.cost ?? undefined,
    stepLimit: row.stepLimit ?? undefined,
    exitStatus: row.exitStatus || undefined,
  };
}

/** Writes only the turns that differ, so that a log which grows by a turn costs a turn. */
async function writeTurns(tx: Db, trajectoryId: string, before: Turn[], after: Turn[], pairs: TurnPairs) {
  const gone = before.map(({ index }) => index).filter((index) => !pairs.has(index));
  await tx.turn.deleteMany({ where: { trajectoryId, index: { in: gone } } });
  await renumberTurns(tx, trajectoryId, pairs);

  const oldTurns = new Map([...pairs].map(([index, newIndex]) => [newIndex, before[index - 1]]));
  const added = after.filter(({ index }) => !oldTurns.get(index));
  const rows = added.map((turn) => ({ ...turn, trajectoryId }));
  await tx.$executeRaw(insertRows("Turn", rows));
  await addTurnStates(tx, rows);

  const changed = [...added];
  for (const given of after) {
    const old = oldTurns.get(given.index);
    if (!old) continue;
    const turn = turnSchema.parse(withReasoningOf(old, given));
    if (isDeepStrictEqual(turn, { ...old, index: turn.index })) continue;
    await tx.turn.updateMany({ where: { trajectoryId, index: turn.index }, data: turn });
    if (isRewritable(turn) !== isRewritable(old)) await resetTurn(tx, trajectoryId, turn);
    changed.push(turn);
  }
  return changed;
}

/** The log of one call has that reply's reasoning, which the history in later logs leaves out. */
function withReasoningOf(earlier: Turn, turn: Turn): Turn {
  const hasLostField = earlier.reasoning !== "" && turn.reasoning === "" && earlier.reply === turn.reply;
  const hasLostTags =
    earlier.reply.includes("</think>") &&
    !turn.reply.includes("</think>") &&
    earlier.reply.trim().endsWith(turn.reply.trim());
  const { reply, reasoning, thought } = earlier;
  return hasLostField || hasLostTags ? { ...turn, reply, reasoning, thought } : turn;
}

/** For an earlier part that arrives after the rest of its run. */
export async function keepReasoning(trajectoryId: string, { run, secrets }: PreparedRun): Promise<void> {
  const last = run.turns.at(-1);
  if (!last || !(last.reasoning || last.reply.includes("</think>"))) return;
  const transcript = await loadTranscript(trajectoryId, { from: last.index, to: last.index });
  const [stored] = transcript.turns;
  const turn = stored && withReasoningOf(last, stored);
  if (!turn || turn === stored) return;
  await changeTurns(trajectoryId, async (tx) => {
    await tx.turn.updateMany({ where: { trajectoryId, index: turn.index }, data: turn });
    // A transcript that is kept in memory is read again only once this row has been written.
    await tx.trajectoryText.update({ where: { trajectoryId }, data: { task: transcript.task } });
    await dropSearchEntry(tx, trajectoryId);
    await tx.trajectory.update({
      where: { id: trajectoryId },
      data: { checkedInputs: null, ...(secrets.length > 0 && { scannedWith: 0 }) },
    });
  });
}
