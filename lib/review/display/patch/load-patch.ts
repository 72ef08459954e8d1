import { profileFor } from "../../../behavior/profile";
import { loadScoring } from "../../../behavior/settings";
import { TEMPORARY } from "../../../behavior/tags/file-names";
import { db } from "../../../platform/db/client";
import { clipText } from "../../../platform/text/clip";
import { noSuchTrajectory } from "../../../trajectory/list-trajectories";
import { loadRound } from "../../../trajectory/load-round";
import { loadTranscript } from "../../../trajectory/load-transcript";
import type { FileEdit } from "../diffs/file-edit";
import { readPatch } from "../diffs/read-patch";
import { viewPatch, type PatchView, type TouchedFile } from "./patch-view";
import { editsByFile, historyOf, isSameFile, turnsOf, type Edit } from "./run-edits";

export interface RunPatch extends PatchView {
  trajectoryId: string;
  /**
   * What the files are. With `empty`, `unrecorded` and `answer` there is no patch to show, so they are the run's own
   * edits.
   */
  source: "submitted" | "round" | "empty" | "unrecorded" | "answer";
  /** A submission that is not a patch. */
  answer: string | null;
}

const MAX_ANSWER_SHOWN = 4000;

/** What a run changed, by file. */
export async function loadPatch(trajectoryId: string): Promise<RunPatch> {
  const [row, transcript, { profiles }] = await Promise.all([
    db().trajectory.findUnique({
      where: { id: trajectoryId },
      select: { arena: true, format: true, tournamentId: true, round: true, player: true },
    }),
    loadTranscript(trajectoryId),
    loadScoring(),
  ]);
  if (!row) throw noSuchTrajectory(trajectoryId);
  const { submission, task } = transcript;
  const edits = editsByFile({ ...transcript, format: row.format }, profileFor(profiles, { ...row, task }));
  const common = { trajectoryId, answer: null };

  const submitted = readPatch(submission ?? "");
  const patch = submitted ?? readPatch((await loadRound(row))?.diff ?? "");
  if (patch)
    return {
      ...common,
      source: submitted ? "submitted" : "round",
      ...(await viewPatch(withTurns(patch, edits))),
    };

  const isProduct = (own: Edit[]) => Number(own.some(({ act }) => act.tag === "edit"));
  const files = [...edits]
    .sort(([, a], [, b]) => isProduct(b) - isProduct(a))
    .map(([file, own]) => ({ ...historyOf(file, own), turns: turnsOf(own) }));
  const view = { ...common, ...(await viewPatch(files)) };
  if (submission?.trim())
    return { ...view, source: "answer", answer: clipText(submission, MAX_ANSWER_SHOWN) };
  // CodeClash takes the workspace as it stands, so its submission is always blank.
  return { ...view, source: submission === null || row.format === "codeclash" ? "unrecorded" : "empty" };
}

/** The files that a turn is known to have changed come first, since a patch may also hold a whole build folder. */
function withTurns(patch: FileEdit[], edits: Map<string, Edit[]>): TouchedFile[] {
  const inPatch = new Set(patch.map(({ path }) => path));
  const elsewhere = [...edits].filter(([file]) => !inPatch.has(file) && !TEMPORARY.test(file));
  const files = patch.map((file) => {
    const own = edits.get(file.path) ?? elsewhere.find(([other]) => isSameFile(other, file.path))?.[1];
    return { ...file, turns: turnsOf(own ?? []) };
  });
  return files.sort((a, b) => Math.sign(b.turns.length) - Math.sign(a.turns.length));
}
