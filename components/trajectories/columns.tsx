import { createColumnHelper, rowSortingFeature, tableFeatures } from "@tanstack/react-table";
import Link from "next/link";
import type { TrajectoryRow } from "@/lib/trajectory/trajectory-row";
import { OutcomeBadge } from "./outcome-badge";
import { ReviewBar } from "./review-bar";

export const features = tableFeatures({ rowSortingFeature });

const column = createColumnHelper<typeof features, TrajectoryRow>();

function clipped(text: string | null) {
  return (
    <span title={text ?? undefined} className="block max-w-64 truncate text-muted">
      {text}
    </span>
  );
}

/** A sortable column's id is one of the server's sort keys. */
export const columns = column.columns([
  column.accessor("name", {
    header: "Trajectory",
    cell: ({ row: { original } }) => (
      <Link
        href={`/trajectories/${original.id}`}
        prefetch={false}
        title={original.source}
        className="block max-w-80 truncate font-medium hover:underline"
      >
        {original.name}
      </Link>
    ),
  }),
  column.accessor("model", { header: "Model", cell: ({ getValue }) => clipped(getValue()) }),
  column.accessor("tournament", {
    header: "Tournament",
    enableSorting: false,
    cell: ({ getValue }) => clipped(getValue()?.replace(/^PvpTournament\./, "") ?? null),
  }),
  column.accessor("round", { header: "Round", sortDescFirst: false }),
  column.accessor("outcome", {
    header: "Outcome",
    sortDescFirst: false,
    cell: ({ row }) => <OutcomeBadge {...row.original} />,
  }),
  column.accessor("exitStatus", {
    header: "Exit status",
    sortDescFirst: false,
    cell: ({ getValue }) => clipped(getValue()),
  }),
  column.accessor("turns", { header: "Turns", sortDescFirst: true }),
  column.accessor("cost", {
    header: "Cost",
    sortDescFirst: true,
    cell: ({ getValue }) => (getValue() === null ? null : `$${getValue()?.toFixed(2)}`),
  }),
  column.accessor("pending", {
    header: "Review",
    sortDescFirst: true,
    cell: ({ row }) => <ReviewBar counts={row.original} />,
  }),
]);
