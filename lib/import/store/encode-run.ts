import { behaviorRows } from "../../behavior/store-behavior";
import { encodeRows, type ColumnTypes, type EncodedRows } from "../../platform/db/copy-rows";
import { idFrom } from "../../platform/hash";
import { firstCounters, firstStates } from "../../turns/turn-state";
import { markRows } from "../same-run/marks";
import { sketchOf } from "../same-run/sketch";
import { trajectoryRow, type PreparedRun, type ScoredRun } from "./prepare-run";

/** A run's rows as bytes, with only what is needed to decide where they go. It is cheap to pass between threads. */
export interface EncodedRun extends Omit<PreparedRun, "run" | "rewrites" | "secrets" | "print"> {
  turnCount: number;
  hasRewrites: boolean;
  hasSecrets: boolean;
  rows: EncodedRows[];
}

export function encodeRun({ scored, ...prepared }: ScoredRun, types: ColumnTypes): EncodedRun {
  const { run, rewrites, secrets, print, ...summary } = prepared;
  const trajectoryId = idFrom(prepared.contentHash);
  const turns = run.turns.map((turn) => ({ ...turn, trajectoryId }));
  const own = { ...trajectoryRow(prepared), labels: prepared.labels, ...scored.columns };
  return {
    ...summary,
    turnCount: turns.length,
    hasRewrites: rewrites.length > 0,
    hasSecrets: secrets.length > 0,
    rows: [
      encodeRows("Trajectory", [{ ...own, ...firstCounters(turns) }], types),
      encodeRows("TrajectoryText", [{ ...textRow(prepared), trajectoryId }], types),
      encodeRows("Turn", turns, types),
      encodeRows("TurnState", firstStates(turns), types),
      encodeRows("TurnBehavior", behaviorRows(trajectoryId, scored), types),
      encodeRows("RunMark", markRows(trajectoryId, prepared.marks), types),
    ],
  };
}

export function textRow({ run, secrets }: PreparedRun) {
  const { system, task, tools, closing, submission } = run;
  return {
    system,
    task,
    tools: tools && JSON.stringify(tools),
    closing,
    submission,
    secrets,
    sketch: sketchOf(run),
  };
}
