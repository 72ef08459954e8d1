import { z } from "zod";
import { db, type Db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { inEveryExperiment, isOfLabel } from "./tournament";

export const modelNameSchema = z.string().trim().min(1, "A model needs a name.").max(700);

export const mergeSchema = z.object({ name: modelNameSchema, into: modelNameSchema });
export const renameSchema = z.object({
  tournamentId: z.string().max(64),
  player: z.string().max(500),
  countsAs: modelNameSchema.nullable(),
});

/** Each merge as it was made, so that separating one step of a chain leaves the others. */
export async function listMerges(tx: Db = db()): Promise<Map<string, string>> {
  const rows = await tx.mergedName.findMany({ orderBy: { name: "asc" } });
  return new Map(rows.map(({ name, into }) => [name, into]));
}

/** Maps each merged name to the name at the end of its chain. */
export async function loadMerges(tx: Db = db()): Promise<Map<string, string>> {
  const merges = await listMerges(tx);
  return new Map([...merges.keys()].map((name) => [name, chainFrom(name, merges).at(-1) ?? name]));
}

/** A merge into `SFT (first)` leads on to `SFT`, once that label is one model. */
function chainFrom(name: string, merges: Map<string, string>, before: string[] = []): string[] {
  const chain = [...before, name];
  const into =
    merges.get(name) ??
    [...merges].find(([from, label]) => from === inEveryExperiment(label) && isOfLabel(name, label))?.[1];
  return into === undefined || chain.includes(into) ? chain : chainFrom(into, merges, chain);
}

/** Applies to every tournament, including those imported later. No result is changed, so it can be undone. */
export async function mergeNames({ name, into }: z.infer<typeof mergeSchema>): Promise<void> {
  await db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('merged names'))`;
    if (chainFrom(into, await listMerges(tx)).includes(name))
      throw new FilmroomError("conflict", `${into} already counts as ${name}.`);
    await tx.mergedName.upsert({ where: { name }, create: { name, into }, update: { into } });
  });
}

export async function unmergeName(name: string): Promise<void> {
  await db().mergedName.deleteMany({ where: { name } });
}

/** Says which model a player was, in this one tournament. */
export async function renamePlayer({
  tournamentId,
  player,
  countsAs,
}: z.infer<typeof renameSchema>): Promise<void> {
  const { count } = await db().player.updateMany({
    where: { tournamentId, name: player },
    data: { countsAs },
  });
  if (count === 0) throw new FilmroomError("not-found", `That tournament has no player ${player}.`);
}
