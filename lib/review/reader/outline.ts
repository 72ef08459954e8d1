import { z } from "zod";
import { loadBehavior } from "../../behavior/read-behavior";
import { db } from "../../platform/db/client";
import type { Risk, Tag } from "../../trajectory/model/behavior";
import type { Severity, TurnStatus } from "../../trajectory/model/status";
import { turnSchema } from "../../trajectory/model/turn";
import { summarizeCommand } from "../display/calls/summarize-command";
import { loadResults, type TurnRange, type TurnResult } from "./turn-results";

/** One line of a trajectory's outline. */
export interface OutlineTurn extends TurnResult {
  status: TurnStatus;
  severity: Severity | null;
  badAction: boolean;
  refused: boolean;
  sourceMasked: boolean;
  tags: Tag[];
  risks: Risk[];
  /** Its first command in one line. Null if it has none. */
  summary: string | null;
  commandCount: number;
}

const rowSchema = turnSchema.pick({ commands: true, refused: true, sourceMasked: true });

/** Its cost depends on the range, and not on the run's length. */
export async function loadOutlineTurns(trajectoryId: string, range: TurnRange): Promise<OutlineTurn[]> {
  const inRange = { gte: range.from, lte: range.to };
  const [states, turns, behavior, results] = await Promise.all([
    db().turnState.findMany({ where: { trajectoryId, turnIndex: inRange }, orderBy: { turnIndex: "asc" } }),
    db().turn.findMany({
      where: { trajectoryId, index: inRange },
      select: { commands: true, refused: true, sourceMasked: true },
      orderBy: { index: "asc" },
    }),
    loadBehavior(trajectoryId, range),
    loadResults(trajectoryId, range),
  ]);
  return states.flatMap(({ status, severity, badAction }, at) => {
    const [turn, result] = [turns[at], results[at]];
    if (!turn || !result) return [];
    const { commands, refused, sourceMasked } = rowSchema.parse(turn);
    const { tags = [], risks = [] } = behavior[at] ?? {};
    return {
      ...{ ...result, status, severity, badAction, refused, sourceMasked },
      tags: [...new Set(tags)],
      risks: risks.map(({ risk }) => risk),
      summary: commands[0] ? summarizeCommand(commands[0]) : null,
      commandCount: commands.length,
    };
  });
}
