import { db, sql, type Sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { maskSecrets } from "../../platform/secrets/masker";
import { noSuchTrajectory } from "../../trajectory/list-trajectories";
import { isHeldOut } from "../../trajectory/selection/conditions";
import { describeSelection } from "../../trajectory/selection/describe-selection";
import { requireKnownNames } from "../../trajectory/selection/known-names";
import type { Selection } from "../../trajectory/selection/selection";
import { isSelected } from "../../trajectory/selection/selection-sql";
import type { BulkChange, BulkRequest, BulkResult } from "./bulk-change";
import { asJsonb, fieldValue, inLockedBatches, writeField, type Field, type FieldValue } from "./fields";
import { getBulkAction, undoBulkAction } from "./history";

interface Plan {
  title: string;
  field: Field;
  /** The field's new value, for the trajectory `t`. */
  value: Sql;
  madeCollection?: boolean;
}

/** Changes all that the selection matches now, and logs each trajectory's earlier value for `undoBulkAction`. */
export async function applyBulkAction(
  { selection, change }: BulkRequest,
  author: string,
): Promise<BulkResult> {
  const rows = await selectedRows(selection);
  // A mistyped label would otherwise leave the evaluation's tasks in the training data, and look like success.
  if (rows.length === 0 && change.kind === "hold-out")
    throw new FilmroomError("not-found", "No trajectory matches, so nothing was held out.");
  const isAlone = selection.ids?.length === 1;
  const { value, ...plan } = await planOf(change, author, isAlone);
  const described = isAlone ? await nameOf(rows) : describeSelection(selection);
  const { id } = await db().bulkAction.create({
    data: { ...plan, author, selection: maskSecrets(described), matched: rows.length },
  });
  try {
    await setField(id, plan.field, value, rows);
  } catch (error) {
    // A refusal, such as of one label too many, must leave nothing half done. After an outage the log is kept instead.
    if (error instanceof FilmroomError && error.code === "invalid") {
      await undoBulkAction(id);
      await db().bulkAction.delete({ where: { id } });
    }
    throw error;
  }
  return {
    ...(await getBulkAction(id)),
    stillHeldOut: change.kind === "release" ? await countMatched(id, isHeldOut("t")) : 0,
    stillExcluded: change.kind === "include" ? await countMatched(id, sql`t."excludedBy" IS NOT NULL`) : 0,
  };
}

async function selectedRows(selection: Selection): Promise<{ trajectoryId: string }[]> {
  await requireKnownNames(selection);
  const [missing] = await db().$queryRaw<{ id: string }[]>`
    SELECT given.id FROM unnest(${selection.ids ?? []}::text[]) given (id)
    WHERE NOT EXISTS (SELECT FROM "Trajectory" WHERE id = given.id) LIMIT 1`;
  if (missing) throw noSuchTrajectory(missing.id);
  const rows = await db().$queryRaw<{ trajectoryId: string }[]>`
    SELECT t.id AS "trajectoryId" FROM "Trajectory" t WHERE ${isSelected("t", selection)} ORDER BY t.position`;
  // A query that matches nothing is no fault: a script may well find no loop to exclude.
  if (rows.length === 0 && selection.ids)
    throw new FilmroomError("not-found", "No trajectory matches, so nothing was changed.");
  return rows;
}

async function nameOf([row]: { trajectoryId: string }[]): Promise<string> {
  return (
    await db().trajectory.findUniqueOrThrow({ where: { id: row?.trajectoryId }, select: { title: true } })
  ).title;
}

async function planOf(change: BulkChange, author: string, isAlone: boolean): Promise<Plan> {
  const exclusion: Field = { kind: "exclusion" };
  const keepingExclusionIf = (condition: Sql, otherwise: unknown): Sql =>
    sql`CASE WHEN ${condition} THEN ${fieldValue("t", exclusion)} ELSE ${asJsonb(otherwise)} END`;
  switch (change.kind) {
    case "label": {
      const { name } = change;
      const value = maskSecrets({ [name]: change.value })[name] ?? null;
      const title = value === null ? `Remove the label ${name}` : `Label ${name} = ${String(value)}`;
      return { title, field: { kind: "label", name }, value: asJsonb(value) };
    }
    case "note": {
      const title = change.note === null ? "Remove the note" : "Set the note";
      return { title, field: { kind: "note" }, value: asJsonb(maskSecrets(change.note)) };
    }
    case "exclude": {
      const excluded = { by: author, note: maskSecrets(change.reason ?? null) };
      const value = keepingExclusionIf(sql`t."excludedBy" IS NOT NULL`, excluded);
      return { title: "Exclude", field: exclusion, value };
    }
    case "include": {
      // Swept in with a filter, a duplicate would have its run paid for and trained on twice.
      const value = isAlone ? asJsonb(null) : keepingExclusionIf(sql`t."duplicateOf" IS NOT NULL`, null);
      return { title: "Include", field: exclusion, value };
    }
    case "hold-out":
      return { title: "Hold out", field: { kind: "heldOut" }, value: asJsonb(true) };
    case "release":
      return { title: "Release", field: { kind: "heldOut" }, value: asJsonb(false) };
    case "add-to-collection": {
      const name = change.collection;
      const made = await db().collection.createMany({ data: { name }, skipDuplicates: true });
      const { id } = await db().collection.findUniqueOrThrow({ where: { name } });
      return {
        title: `Add to ${name}`,
        field: { kind: "collection", id },
        value: asJsonb({ isChosen: false }),
        madeCollection: made.count > 0,
      };
    }
  }
}

/** A trajectory that has the value already is logged too, so that undoing an earlier action does not take it away. */
async function setField(
  id: number,
  field: Field,
  value: Sql,
  rows: { trajectoryId: string }[],
): Promise<void> {
  await inLockedBatches(field, rows, async (tx, ids) => {
    const differing = await tx.$queryRaw<FieldValue[]>`
      WITH logged AS (
        INSERT INTO "BulkChange" ("actionId", "trajectoryId", before, after)
        SELECT ${id}, t.id, ${fieldValue("t", field)}, ${value} FROM "Trajectory" t WHERE t.id = ANY(${ids}::text[])
        RETURNING *)
      SELECT "trajectoryId", after AS value FROM logged WHERE before <> after`;
    const changed = await writeField(tx, field, differing);
    // If it was undone while it ran, what it has changed since can still be undone.
    await tx.bulkAction.update({ where: { id }, data: { changed: { increment: changed }, undoneAt: null } });
    return changed;
  });
}

async function countMatched(id: number, condition: Sql): Promise<number> {
  const [{ count }] = await db().$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM "Trajectory" t
    WHERE t.id IN (SELECT "trajectoryId" FROM "BulkChange" WHERE "actionId" = ${id}) AND ${condition}`;
  return count;
}
