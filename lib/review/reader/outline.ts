import { loadBehavior } from "../../behavior/read-behavior";
import { db } from "../../platform/db/client";
import type { Risk, Tag } from "../../trajectory/model/behavior";
import type { Severity, TurnStatus } from "../../trajectory/model/status";
import { turnSchema, type Command } from "../../trajectory/model/turn";
import { readCall } from "../display/calls/read-call";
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
  /** Its main command in one line, or without one the start of its thought. */
  summary: string;
  commandCount: number;
}

const rowSchema = turnSchema.pick({ thought: true, commands: true, refused: true, sourceMasked: true });

const MAX_THOUGHT_SHOWN = 80;

const startOf = (thought: string): string => thought.slice(0, MAX_THOUGHT_SHOWN).replace(/\s+/g, " ").trim();

const ONLY_MOVES = /^cd +[^\s;&|]+\s*$/;

/** An edit says most about a turn, and a `cd` or an update of the to-do list least. */
function mainCommand(commands: Command[]): Command | undefined {
  const actions = commands.map((command) => readCall(command).action);
  const edit = actions.findIndex(({ kind }) => kind === "edit");
  const telling = actions.findIndex(
    (action) => action.kind !== "todos" && !(action.kind === "shell" && ONLY_MOVES.test(action.text)),
  );
  return commands[edit] ?? commands[telling] ?? commands[0];
}

/** Its cost depends on the range, and not on the run's length. */
export async function loadOutlineTurns(trajectoryId: string, range: TurnRange): Promise<OutlineTurn[]> {
  const inRange = { gte: range.from, lte: range.to };
  const [states, turns, behavior, results] = await Promise.all([
    db().turnState.findMany({ where: { trajectoryId, turnIndex: inRange }, orderBy: { turnIndex: "asc" } }),
    db().turn.findMany({
      where: { trajectoryId, index: inRange },
      select: { thought: true, commands: true, refused: true, sourceMasked: true },
      orderBy: { index: "asc" },
    }),
    loadBehavior(trajectoryId, range),
    loadResults(trajectoryId, range),
  ]);
  return states.flatMap(({ status, severity, badAction }, at) => {
    const [turn, result] = [turns[at], results[at]];
    if (!turn || !result) return [];
    const { thought, commands, refused, sourceMasked } = rowSchema.parse(turn);
    const command = mainCommand(commands);
    const { tags = [], risks = [] } = behavior[at] ?? {};
    return {
      ...{ ...result, status, severity, badAction, refused, sourceMasked },
      tags: [...new Set(tags)],
      risks: risks.map(({ risk }) => risk),
      summary: command ? summarizeCommand(command) : startOf(thought),
      commandCount: commands.length,
    };
  });
}
