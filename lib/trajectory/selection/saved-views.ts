import { z } from "zod";
import { db } from "../../platform/db/client";
import { collectionIdIn, currentName } from "../../platform/db/collection-names";
import { FilmroomError } from "../../platform/errors";

/** An explorer address under a name: filters, order and columns. */
const savedViewSchema = z.object({
  name: z.string().trim().min(1, "A view needs a name.").max(100),
  query: z.string().max(10_000),
});
export type SavedView = z.infer<typeof savedViewSchema>;

export const saveViewSchema = savedViewSchema.extend({ replace: z.boolean().optional() });
export type SaveViewRequest = z.infer<typeof saveViewSchema>;

export async function listViews(): Promise<SavedView[]> {
  const views = await db().savedView.findMany({ orderBy: { name: "asc" } });
  return Promise.all(
    views.map(async ({ name, query, collectionId }) => {
      const parameters = new URLSearchParams(query);
      const stored = parameters.get("collection");
      if (!stored) return { name, query };
      parameters.set("collection", await currentName(stored, collectionId));
      return { name, query: `?${parameters}` };
    }),
  );
}

/** Views are shared, so another view of the same name is replaced only with `replace`. */
export async function saveView({ replace, ...view }: SaveViewRequest): Promise<void> {
  const collection = new URLSearchParams(view.query).get("collection");
  const row = { ...view, collectionId: await collectionIdIn(db(), { collection }) };
  if (replace)
    return void (await db().savedView.upsert({ where: { name: view.name }, create: row, update: row }));
  await db().savedView.createMany({ data: row, skipDuplicates: true });
  if ((await db().savedView.count({ where: row })) === 0)
    throw new FilmroomError("conflict", `There is already a view named “${view.name}”.`);
}

export async function deleteView(name: string): Promise<void> {
  await db().savedView.deleteMany({ where: { name } });
}
