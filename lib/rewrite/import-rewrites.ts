import { z } from "zod";
import { loadCheckable, type Checkable } from "../checks/load-checkable";
import { recordsOf } from "../ingest/files/read-documents";
import { describeFileError } from "../ingest/files/walk";
import type { Db } from "../platform/db/client";
import { FilmroomError, parseInput, systemCode } from "../platform/errors";
import { changeTurns, requireExecutedTurn } from "../trajectory/change-turns";
import { ordinalSchema, rewriteTextSchema, trajectoryIdSchema } from "../trajectory/inputs";
import type { TurnRef } from "../trajectory/status";
import { hasCommands, turnSchema } from "../trajectory/turn";
import { addRewriteOnce } from "./add-rewrite";

const rowSchema = rewriteTextSchema.extend({
  trajectory: trajectoryIdSchema,
  turn: z.preprocess((turn) => (typeof turn === "string" ? Number(turn) : turn), ordinalSchema),
  author: z.string().max(200).nullish(),
  /** Never stored. If a row has one, it must be the turn's own. */
  command: z
    .union([z.string(), z.array(z.string())])
    .nullish()
    .transform((command) => command ?? undefined),
});

export interface RewriteImportReport {
  imported: number;
  /** Rows whose very text is already a version of their turn. */
  duplicates: number;
  /** Imported rows that took the place of an approved or person-edited version. */
  displaced: number;
  failed: { line: number; reason: string }[];
}

/** Reads rows of `{trajectory, turn, obs, thought, act}`. Each becomes its turn's current version, pending review. */
export async function importRewrites(file: string): Promise<RewriteImportReport> {
  const report: RewriteImportReport = { imported: 0, duplicates: 0, displaced: 0, failed: [] };
  // Rows of one trajectory usually come together.
  let last: Checkable | undefined;
  const load = async (id: string): Promise<Checkable> =>
    last?.trajectoryId === id ? last : (last = await loadCheckable(id));
  try {
    for await (const record of recordsOf(file)) {
      const outcome = "problem" in record ? record : await importRow(record.value, load);
      if (outcome === "displaced") report.imported++;
      if (typeof outcome === "string") report[outcome]++;
      else report.failed.push({ line: record.line, reason: outcome.problem });
    }
  } catch (error) {
    if (!/^(E|Z_|invalid)/.test(systemCode(error) ?? "")) throw error;
    throw new FilmroomError("not-found", `${file}: ${describeFileError(error)}`);
  }
  return report;
}

async function requireSameCommand(
  tx: Db,
  { trajectoryId, turnIndex }: TurnRef,
  commands: string[],
): Promise<void> {
  const turn = turnSchema.parse(await tx.turn.findFirst({ where: { trajectoryId, index: turnIndex } }));
  if (!hasCommands(turn, commands))
    throw new FilmroomError("conflict", `Its command differs from that of turn ${turnIndex}.`);
}

async function importRow(
  value: unknown,
  load: (trajectoryId: string) => Promise<Checkable>,
): Promise<"imported" | "displaced" | "duplicates" | { problem: string }> {
  try {
    const { trajectory, turn, author, command, ...text } = parseInput(rowSchema, value);
    const ref = { trajectoryId: trajectory, turnIndex: turn };
    const checkable = await load(trajectory);
    return await changeTurns(trajectory, async (tx) => {
      const { status, origin } = await requireExecutedTurn(tx, ref);
      if (command !== undefined) await requireSameCommand(tx, ref, [command].flat());
      if (!(await addRewriteOnce(tx, checkable, { turnIndex: turn, text, author: author ?? null })))
        return "duplicates";
      return status === "approved" || origin === "person" ? "displaced" : "imported";
    });
  } catch (error) {
    if (error instanceof FilmroomError) return { problem: error.message };
    throw error;
  }
}
