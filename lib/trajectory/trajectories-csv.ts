import { stringify } from "csv-stringify";
import { pipeline, Readable } from "node:stream";
import { z } from "zod";
import { db } from "../platform/db/client";
import { Masker } from "../platform/secrets/masker";
import { secretSchema } from "../platform/secrets/secret";
import { FOR_SPREADSHEETS } from "../platform/text/csv";
import { allTrajectories, type Order } from "./list-trajectories";
import { labelOf, type TrajectoryRow } from "./model/trajectory-row";
import { labelNames } from "./selection/fields";
import { requireKnownNames } from "./selection/known-names";
import { LABEL_PREFIX } from "./selection/query";
import type { Selection } from "./selection/selection";

const COLUMNS = [
  ...([
    "id",
    "name",
    "source",
    "format",
    "model",
    "tournament",
    "arena",
    "player",
    "round",
    "outcome",
  ] as const),
  ...(["invalidSubmission", "exitStatus", "turns", "cost", "quality", "weight", "risks", "secrets"] as const),
  ...(["unwritten", "pending", "approved", "rejected", "disputed"] as const),
  ...(["task", "repository", "tokens", "failedCommands", "patchLines", "duplicateOf", "note"] as const),
] satisfies (keyof TrajectoryRow)[];

/** A mistake in the query is thrown before the first byte. No row is fetched until the stream is read. */
export async function trajectoriesCsv(selection: Selection, order: Order): Promise<Readable> {
  await requireKnownNames({ where: selection.where });
  const labels = await labelNames();
  const cellsOf = (row: TrajectoryRow): unknown[] => [
    ...COLUMNS.map((column) => row[column]),
    ...labels.map((name) => labelOf(row, name)),
  ];
  const csv = stringify({
    columns: [...COLUMNS, ...labels.map((name) => LABEL_PREFIX + name)],
    header: true,
    ...FOR_SPREADSHEETS,
    cast: {
      ...FOR_SPREADSHEETS.cast,
      boolean: String,
      object: (risks) => (risks as unknown as string[]).join(" "),
    },
  });
  async function* chunks(): AsyncGenerator<Buffer> {
    yield* pipeline(Readable.from(maskedRows(selection, order)).map(cellsOf), csv, () => undefined);
  }
  return Readable.from(chunks(), { objectMode: false });
}

/** A file name or an exit status can repeat a secret that only the trajectory's text shows to be one. */
async function* maskedRows(selection: Selection, order: Order): AsyncGenerator<TrajectoryRow> {
  for await (const row of allTrajectories(selection, order)) {
    const text =
      row.secrets > 0 &&
      (await db().trajectoryText.findUnique({ where: { trajectoryId: row.id }, select: { secrets: true } }));
    yield text ? new Masker(z.array(secretSchema).parse(text.secrets)).mask(row) : row;
  }
}
