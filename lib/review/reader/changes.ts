// What a run changed, from its stored tags, so that a summary need not parse its commands again.
import { isTestFile } from "../../behavior/suspect/weakening";
import { db } from "../../platform/db/client";
import { loadRound } from "../../trajectory/load-round";
import type { Tag } from "../../trajectory/model/behavior";
import { readPatch } from "../display/diffs/read-patch";
import { isSameFile } from "../display/patch/run-edits";

/** Changes to the product and to the project's own tests. */
export interface Edits {
  /** In order, with those that a tool rejected. */
  turns: number[];
  /** The last turn whose edit was not rejected, or 0. */
  lastMade: number;
  /** Those that were really changed, the most often changed first. */
  files: string[];
}

interface Row {
  turnIndex: number;
  tags: Tag[];
  files: string[];
  weakensTests: boolean;
  rejected: boolean;
}

const MAX_FILES_RANKED = 20;

export async function loadEdits(trajectoryId: string, failures: number[]): Promise<Edits> {
  // A failed shell command may have made its edit first, and so may one of several calls.
  const rows = await db().$queryRaw<Row[]>`
    SELECT b."turnIndex", b.tags, b.files, 'edited-tests' = ANY(b.risks) AS "weakensTests",
      b."turnIndex" = ANY(${failures}::int[]) AND (
        SELECT jsonb_array_length(commands) = 1 AND commands @> '[{"shell": false}]'
        FROM "Turn" WHERE "trajectoryId" = b."trajectoryId" AND index = b."turnIndex") AS rejected
    FROM "TurnBehavior" b WHERE b."trajectoryId" = ${trajectoryId} ORDER BY 1`;
  const [turns, times] = [[] as number[], new Map<string, number>()];
  // Tests are tagged as scratch files. One is the project's if the run read or ran it before it changed it.
  const existed = new Map<string, boolean>();
  let lastMade = 0;
  for (const { turnIndex, tags, files, weakensTests, rejected } of rows) {
    const writesScratch = tags.includes("scratch");
    for (const file of files) if (!existed.has(file)) existed.set(file, !writesScratch);
    const isProjectTest = (file: string) => isTestFile(file) && (existed.get(file) || weakensTests);
    // A turn that also ran something lists the files that it ran.
    const onlyWrites = writesScratch && !tags.includes("check") && !tags.includes("analyze");
    const changed = tags.includes("edit") ? files : onlyWrites ? files.filter(isProjectTest) : [];
    if (changed.length === 0 && !tags.includes("edit")) continue;
    turns.push(turnIndex);
    if (rejected) continue;
    lastMade = turnIndex;
    for (const file of changed) times.set(file, (times.get(file) ?? 0) + 1);
  }
  const files = [...times].sort(([, one], [, other]) => other - one).map(([file]) => file);
  return { turns, lastMade, files };
}

/** The files of the submitted patch or the round's diff, as on the Patch tab, or without either those of the edits. */
export async function listChangedFiles(trajectoryId: string, edits: Edits): Promise<string[]> {
  const { text, ...row } = await db().trajectory.findUniqueOrThrow({
    where: { id: trajectoryId },
    select: { tournamentId: true, round: true, player: true, text: { select: { submission: true } } },
  });
  const patch = readPatch(text?.submission ?? "") ?? readPatch((await loadRound(row))?.diff ?? "");
  if (!patch) return edits.files;
  // A patch may also hold scratch files or a whole build folder, which are named last.
  const mostEdited = edits.files.slice(0, MAX_FILES_RANKED);
  const wasEdited = (path: string) => mostEdited.some((file) => isSameFile(file, path));
  const paths = patch.map(({ path }) => path);
  return [...paths.filter(wasEdited), ...paths.filter((path) => !wasEdited(path))];
}
