import { db } from "../../platform/db/client";
import { idFrom } from "../../platform/hash";
import { withCopiedStepsMasked } from "../same-run/copied-steps";
import { lookUp } from "../same-run/marks";
import { encodeRun, type EncodedRun } from "./encode-run";
import { joinStoredRun, type Destination } from "./join-run";
import type { ScoredRun } from "./prepare-run";
import { adoptOriginal, attachRewrites, findOriginalOrCopy } from "./rewritten-copies";
import { linkToStored, storeTrajectories, type MatchedRun } from "./store-trajectories";

export interface RunToStore extends EncodedRun {
  /** Reads the record again, for the few that have to be compared with a stored run. */
  readWhole(): ScoredRun;
}

/**
 * Stores runs and counts them in the report. Of several records of one run, whichever arrives first becomes the
 * trajectory and gives it its id, and the others join it.
 */
export async function storeBatch(batch: RunToStore[], destination: Destination): Promise<void> {
  const [known, copiesWithoutOriginal, candidatesFor] = await Promise.all([
    findSources(batch),
    db().trajectory.findMany({
      where: { lacksOriginal: true, contextHash: { in: batch.map(({ contextHash }) => contextHash) } },
      select: { contextHash: true },
    }),
    lookUp(batch.map(({ marks }) => marks)),
  ]);
  const awaited = new Set(copiesWithoutOriginal.map(({ contextHash }) => contextHash));
  const offered = new Set<string>();

  // Most runs are plainly new or plainly stored. Those are stored many at a time, but never behind a later one.
  const [fresh, duplicates]: [EncodedRun[], MatchedRun[]] = [[], []];
  const flush = async (): Promise<void> => {
    destination.report.duplicates += duplicates.length;
    if (duplicates.length > 0) await linkToStored(db(), duplicates.splice(0), destination.collectionId);
    await storeNew(fresh.splice(0), destination);
  };
  for (const record of batch) {
    const { hasRewrites, contentHash, contextHash, marks } = record;
    const source = known.get(contentHash);
    const isPlain = !hasRewrites && !marks.sought.some((mark) => offered.has(mark));
    if (isPlain && source?.isOwn) duplicates.push({ ...record, id: source.id });
    else if (isPlain && !source && !awaited.has(contextHash) && candidatesFor(marks).length === 0)
      fresh.push(record);
    else {
      await flush();
      await storeOne(record.readWhole(), destination);
    }
    for (const mark of marks.offered) offered.add(mark);
    if (hasRewrites) awaited.add(contextHash);
  }
  await flush();
}

/** By content hash: the trajectory in use for it, and whether that was read from this very source. */
async function findSources(
  records: { contentHash: string }[],
): Promise<Map<string, { id: string; isOwn: boolean }>> {
  const rows = await db().$queryRaw<{ contentHash: string; id: string; isOwn: boolean }[]>`
    SELECT s."contentHash", coalesce(t."duplicateOf", t.id) AS id,
      t."duplicateOf" IS NULL AND t."sourceHash" IS NOT DISTINCT FROM s."contentHash" AS "isOwn"
    FROM "Source" s JOIN "Trajectory" t ON t.id = s."trajectoryId"
    WHERE s."contentHash" = ANY(${records.map(({ contentHash }) => contentHash)}::text[])`;
  return new Map(rows.map(({ contentHash, ...source }) => [contentHash, source]));
}

async function storeOne(record: ScoredRun, destination: Destination): Promise<void> {
  const id = (await joinStoredRun(record, destination)) ?? (await joinCopyOrStore(record, destination));
  // For a duplicate too, since a killed import may have stored the run and not yet its rewrites.
  if (record.rewrites.length > 0) await attachRewrites(id, record, destination.report);
}

/** A run and a rewritten copy of it have the same system prompt, task and observations. */
async function joinCopyOrStore(record: ScoredRun, destination: Destination): Promise<string> {
  const { collectionId, report } = destination;
  const storedId = (await findSources([record])).get(record.contentHash)?.id;
  const id = storedId ?? (await findOriginalOrCopy(record));
  if (!id) {
    const masked = { ...record, ...(await withCopiedStepsMasked(record)) };
    await storeNew([encodeRun(masked, destination.columnTypes)], destination);
  } else if (!storedId && record.rewrites.length === 0) await adoptOriginal(id, record, collectionId, report);
  else {
    await linkToStored(db(), [{ ...record, id }], collectionId);
    report[storedId ? "duplicates" : "attached"]++;
  }
  return id ?? idFrom(record.contentHash);
}

async function storeNew(batch: EncodedRun[], destination: Destination): Promise<void> {
  const { collectionId, report, counted, columnTypes } = destination;
  if (batch.length === 0) return;
  const fresh = await storeTrajectories(batch, collectionId, columnTypes);
  for (const { contentHash } of fresh) counted.add(idFrom(contentHash));
  report.imported += fresh.length;
  report.duplicates += batch.length - fresh.length;
  report.turns += fresh.reduce((sum, { turnCount }) => sum + turnCount, 0);
  report.withSecrets += fresh.filter(({ hasSecrets }) => hasSecrets).length;
}
