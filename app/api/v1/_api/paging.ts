import { z } from "zod";

export const pagingSchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  after: z.string().min(1).max(100).optional().describe("The `next` of the page before"),
});

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable().describe("Null on the last page") });

/** `list` is asked for one row more than is given, to learn whether any follows. */
export async function readPage<Row extends { id: string | number }>(
  limit: number,
  list: (limit: number) => Promise<Row[]>,
): Promise<{ items: Row[]; next: string | null }> {
  const rows = await list(limit + 1);
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? `${items.at(-1)?.id}` : null };
}
