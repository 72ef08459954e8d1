import { stringify } from "csv-stringify";
import { pipeline, Readable } from "node:stream";
import { FOR_SPREADSHEETS } from "../platform/text/csv";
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

export function trajectoriesCsv(selection: Selection, order: Order): Readable {
  const csv = stringify({
    columns: COLUMNS,
    header: true,
    ...FOR_SPREADSHEETS,
    cast: { boolean: String, object: (risks) => (risks as unknown as string[]).join(" ") },
  });
  return pipeline(Readable.from(allTrajectories(selection, order)), csv, () => undefined);
}
