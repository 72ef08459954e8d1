import { stringify } from "csv-stringify";
import { pipeline, Readable } from "node:stream";
import { allTrajectories, type Order } from "./list-trajectories";
import type { Selection } from "./selection";
import type { TrajectoryRow } from "./trajectory-row";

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
] satisfies (keyof TrajectoryRow)[];

/** Every match. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
export function trajectoriesCsv(selection: Selection, order: Order): Readable {
  const csv = stringify({
    columns: COLUMNS,
    header: true,
    // Without it, Excel does not read the file as UTF-8.
    bom: true,
    escape_formulas: true,
    // In some locales a semicolon starts a new cell, and a formula could follow it.
    quoted_string: true,
    cast: { boolean: String, object: (risks) => (risks as unknown as string[]).join(" ") },
  });
  return pipeline(Readable.from(allTrajectories(selection, order)), csv, () => undefined);
}
