import { db } from "../../platform/db/client";
import type { ColumnTypes } from "../../platform/db/copy-rows";
import { READERS_VERSION } from "../formats/readers-version";
import type { ImportReport } from "../import-report";
import { withCopiedStepsMasked } from "../same-run/copied-steps";
import { findRelatives, fullest, type Relative } from "../same-run/find-relatives";
import { retireCopy } from "./duplicates";
import type { ScoredRun } from "./prepare-run";
import { keepReasoning, replaceTurns } from "./replace-turns";
import { joinCollection, linkToStored } from "./store-trajectories";

/** Where an import stores its runs, and what it has counted. */
export interface Destination {
  collectionId: number;
  report: ImportReport;
  /** The trajectories that this import has counted as new or as grown. */
  counted: Set<string>;
  columnTypes: ColumnTypes;
}

/** Joins a record to the stored trajectory of its run, and returns that one's id, or null if there is none. */
export async function joinStoredRun(record: ScoredRun, destination: Destination): Promise<string | null> {
  for (;;) {
    const relatives = await findRelatives(record);
    const holder =
      relatives.find(({ stored }) => stored.recordHash === record.recordHash) ??
      fullest(relatives.filter(({ holds }) => holds !== "less"));
    if (holder) return addAsSource(record, holder, destination);
    const part = fullest(relatives.filter(({ isExcluded }) => !isExcluded)) ?? relatives[0];
    if (!part) return null;
    if (await grow(record, part, relatives, destination)) return part.id;
  }
}

async function addAsSource(
  record: ScoredRun,
  { id, holds, stored }: Relative,
  { collectionId, report }: Destination,
): Promise<string> {
  if (stored.recordHash === record.recordHash) await joinCollection({ ...record, id }, collectionId);
  else await linkToStored(db(), [{ ...record, id }], collectionId);
  if (holds === "more") await keepReasoning(id, record);
  report[holds === "more" ? "earlierParts" : "duplicates"]++;
  return id;
}

/** Returns false if another import has changed the trajectory first. */
async function grow(
  record: ScoredRun,
  { id, stored, isDistinct }: Relative,
  parts: Relative[],
  { collectionId, report, counted }: Destination,
): Promise<boolean> {
  // First, so that an import which is killed in between finds them all again.
  for (const other of parts.filter(
    (one) => one.id !== id && !one.isExcluded && !one.isDistinct && !isDistinct,
  ))
    report.setAside += (await retireCopy(other.id, id)).length;
  // Lines that undo turns can give a log the content that it once had, so its record is stored under its own hash.
  const isTaken = (await db().source.count({ where: { contentHash: record.contentHash } })) > 0;
  const sourceHash = isTaken ? record.recordHash : record.contentHash;
  const reading = await withCopiedStepsMasked(record, { except: parts.map((part) => part.id) });
  const replaced = await replaceTurns(id, reading, {
    replaces: stored.sourceHash,
    columns: { sourceHash, readWith: READERS_VERSION, source: record.path, name: record.name },
    also: (tx) => linkToStored(tx, [{ ...record, id, contentHash: sourceHash }], collectionId),
  });
  if (!replaced) return false;
  report[counted.has(id) ? "earlierParts" : "grown"]++;
  counted.add(id);
  report.turns += Math.max(0, replaced.turnsAfter - replaced.turnsBefore);
  report.setAside += replaced.setAside?.turns.length ?? 0;
  return true;
}
