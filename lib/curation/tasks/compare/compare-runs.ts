import { traceCommands } from "../../../behavior/analyze-transcript";
import { profileFor } from "../../../behavior/profile";
import { loadScoring } from "../../../behavior/settings";
import { Workspace } from "../../../behavior/tags/workspace";
import { loadPatch, type RunPatch } from "../../../review/display/patch/load-patch";
import { isSameFile } from "../../../review/display/patch/run-edits";
import { loadOutlineTurns, type OutlineTurn } from "../../../review/reader/outline";
import type { TurnRange } from "../../../review/reader/turn-results";
import { loadTranscript } from "../../../trajectory/load-transcript";
import type { TrajectoryRow } from "../../../trajectory/model/trajectory-row";
import { activitiesOf, type Activity } from "./activities";
import { alignTurns, overlapOf, type Overlap, type Stretch } from "./align";

/** Aligning takes time in the square of this, so longer runs are compared a part at a time. */
export const TURNS_IN_A_PART = 300;

export interface ComparedTurn extends OutlineTurn {
  trajectoryId: string;
  activities: Activity[];
}

export interface TurnComparison {
  stretches: Stretch<ComparedTurn>[];
  overlap: Overlap[];
}

/** `part` counts from 1. */
export async function compareTurnsOf(a: TrajectoryRow, b: TrajectoryRow, part = 1): Promise<TurnComparison> {
  const range = { from: (part - 1) * TURNS_IN_A_PART + 1, to: part * TURNS_IN_A_PART };
  const [ofA, ofB] = await Promise.all([loadTurns(a, range), loadTurns(b, range)]);
  return { stretches: alignTurns(ofA, ofB), overlap: overlapOf(ofA, ofB) };
}

async function loadTurns({ id, arena, format }: TrajectoryRow, range: TurnRange): Promise<ComparedTurn[]> {
  const [transcript, outline, { profiles }] = await Promise.all([
    loadTranscript(id, range),
    loadOutlineTurns(id, range),
    loadScoring(),
  ]);
  const profile = profileFor(profiles, { arena, format, task: transcript.task });
  const activities = activitiesOf(
    traceCommands({ ...transcript, format }, new Workspace(profile, transcript)),
  );
  return outline.map((turn, at) => ({ ...turn, trajectoryId: id, activities: activities[at] ?? [] }));
}

type PatchFile = RunPatch["files"][number];

export interface PatchComparison {
  a: RunPatch;
  b: RunPatch;
  /** Those that both changed come first. */
  files: { a?: PatchFile; b?: PatchFile }[];
}

export async function comparePatches(aId: string, bId: string): Promise<PatchComparison> {
  const [a, b] = await Promise.all([loadPatch(aId), loadPatch(bId)]);
  // A submitted patch's paths all start at the root, so there `utils.py` is not `lib/utils.py`.
  const areFromRoot = a.source === "submitted" && b.source === "submitted";
  const paths = new Set(a.files.map(({ path }) => path));
  const unpaired = new Set(b.files);
  const pairs = a.files.map((file) => {
    const left = [...unpaired];
    const other =
      left.find(({ path }) => path === file.path) ??
      left.find(({ path }) => !areFromRoot && !paths.has(path) && isSameFile(path, file.path));
    if (other) unpaired.delete(other);
    return { a: file, b: other };
  });
  pairs.sort((one, other) => Number(!one.b) - Number(!other.b));
  return { a, b, files: [...pairs, ...[...unpaired].map((file) => ({ b: file }))] };
}
