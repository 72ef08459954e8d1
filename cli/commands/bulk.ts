import type { Command } from "commander";
import { applyBulkAction } from "@/lib/curation/bulk/apply-bulk-action";
import {
  bulkRequestSchema,
  describeBulkResult,
  describeUndo,
  type BulkAction,
  type BulkChange,
  type BulkResult,
} from "@/lib/curation/bulk/bulk-change";
import { listBulkActions, undoBulkAction } from "@/lib/curation/bulk/history";
import { labelValueOf } from "@/lib/curation/labels/label";
import { reviewerName } from "@/lib/platform/config";
import { FilmroomError, parseInput } from "@/lib/platform/errors";
import { formatCount } from "@/lib/platform/text/plural";
import { collectionOption, ordinal, teacherOption, whereOption } from "../options";
import { print, table } from "../output";
import { withDatabase, withQuery } from "../run";

interface Filters {
  where?: string;
  collection?: string;
  teacher?: string;
  id?: string[];
  all?: boolean;
}

export function bulk(program: Command): void {
  const group = program.command("bulk").description("change many trajectories at once, with undo");
  const selecting = (usage: string, description: string): Command =>
    group
      .command(usage)
      .description(description)
      .addOption(whereOption())
      .addOption(collectionOption())
      .addOption(teacherOption())
      .option("--id <ids...>", "only these trajectories")
      .option("--all", "every trajectory");

  selecting("label <name> <value>", "set a label").action((name: string, value: string, filters: Filters) =>
    apply({ kind: "label", name, value: labelValueOf(value) }, filters),
  );
  selecting("unlabel <name>", "remove a label").action((name: string, filters: Filters) =>
    apply({ kind: "label", name, value: null }, filters),
  );
  selecting("note <text>", 'set the note; "" removes it').action((note: string, filters: Filters) =>
    apply({ kind: "note", note }, filters),
  );
  selecting("exclude", "keep them out of rewriting, review and datasets")
    .option("--reason <text>", "shown on each one's page")
    .action(({ reason, ...filters }: Filters & { reason?: string }) =>
      apply({ kind: "exclude", reason }, filters),
    );
  selecting("include", "bring excluded ones back").action((filters: Filters) =>
    apply({ kind: "include" }, filters),
  );
  selecting("add-to <collection>", "add them to a collection, which is made if it does not exist").action(
    (collection: string, filters: Filters) => apply({ kind: "add-to-collection", collection }, filters),
  );

  group
    .command("list")
    .description("list what has been done, newest first")
    .option("--limit <n>", "how many", ordinal, 50)
    .action(({ limit }: { limit: number }) =>
      withDatabase(async () => {
        const actions = await listBulkActions({ limit });
        print(actions, () => (actions.length > 0 ? describeActions(actions) : "No bulk actions."));
      }),
    );
  group
    .command("undo")
    .description("restore the earlier values, except where they have been set again since")
    .argument("<id>", "from `bulk list`", ordinal)
    .action((id: number) =>
      withDatabase(async () => {
        const result = await undoBulkAction(id);
        print(result, () => describeUndo(result));
      }),
    );
}

function apply(change: BulkChange, { id: ids, all, ...filters }: Filters): Promise<void> {
  const request = parseInput(bulkRequestSchema, { selection: { ...filters, ids }, change });
  if (!all && !Object.values<unknown>(request.selection).some(Boolean))
    throw new FilmroomError(
      "invalid",
      "Choose trajectories with --where, --collection, --teacher or --id, or give --all.",
    );
  return withQuery(filters.where, async () => {
    const result = await applyBulkAction(request, reviewerName());
    print(result, () => describeWithUndo(result));
  });
}

export const describeWithUndo = (result: BulkResult): string =>
  describeBulkResult(result) + (result.changed > 0 ? `\nTo undo it: filmroom bulk undo ${result.id}` : "");

function describeActions(actions: BulkAction[]): string {
  const rows = actions.map(({ id, createdAt, author, changed, title, selection, undoneAt }) => [
    `${id}`,
    `${createdAt.slice(0, 16)}Z`,
    author,
    undoneAt ? "undone" : formatCount(changed),
    title,
    selection,
  ]);
  return table([["ID", "WHEN", "BY", "CHANGED", "ACTION", "SELECTION"], ...rows]);
}
