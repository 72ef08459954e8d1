import { z } from "zod";
import { recordsOf } from "../ingest/files/read-documents";
import { describeFileError } from "../ingest/files/walk";
import { FilmroomError, parseInput, systemCode } from "../platform/errors";
import { changeTurns, requireExecutedTurn } from "../trajectory/change-turns";
import { ordinalSchema, rewriteTextSchema, trajectoryIdSchema } from "../trajectory/inputs";
import { addRewrite } from "./add-rewrite";

const rowSchema = rewriteTextSchema.extend({
  trajectory: trajectoryIdSchema,
  turn: z.preprocess((turn) => (typeof turn === "string" ? Number(turn) : turn), ordinalSchema),
  author: z.string().max(200).nullish(),
});

export interface RewriteImportReport {
  imported: number;
  /** Rows whose very text is already a version of their turn. */
  duplicates: number;
  failed: { line: number; reason: string }[];
}

/** Reads rows of `{trajectory, turn, obs, thought, act}`. Each becomes its turn's current version, pending review. */
export async function importRewrites(file: string): Promise<RewriteImportReport> {
  const report: RewriteImportReport = { imported: 0, duplicates: 0, failed: [] };
  try {
    for await (const record of recordsOf({ path: file, location: file, named: true })) {
      const outcome = "problem" in record ? record : await importRow(record.value);
      if (typeof outcome === "string") report[outcome]++;
      else report.failed.push({ line: record.line, reason: outcome.problem });
    }
  } catch (error) {
    if (!systemCode(error)?.startsWith("E")) throw error;
    throw new FilmroomError("not-found", `${file}: ${describeFileError(error)}`);
  }
  return report;
}

async function importRow(value: unknown): Promise<"imported" | "duplicates" | { problem: string }> {
  try {
    const { trajectory, turn, author, ...text } = parseInput(rowSchema, value);
    const ref = { trajectoryId: trajectory, turnIndex: turn };
    return await changeTurns(trajectory, async (tx) => {
      await requireExecutedTurn(tx, ref);
      if ((await tx.rewrite.count({ where: { ...ref, ...text } })) > 0) return "duplicates";
      await addRewrite(tx, ref, { text, origin: "imported", author: author ?? null });
      return "imported";
    });
  } catch (error) {
    if (error instanceof FilmroomError) return { problem: error.message };
    throw error;
  }
}
