import {
  columnVisibilityFeature,
  createColumnHelper,
  rowSelectionFeature,
  rowSortingFeature,
  tableFeatures,
} from "@tanstack/react-table";
import clsx from "clsx";
import { formatCount } from "@/lib/platform/text/plural";
import { rewrittenCount } from "@/lib/trajectory/model/status";
import { taskTitle } from "@/lib/trajectory/model/titles";
import { labelOf, type TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { RISK_FILTER_NAMES } from "@/lib/trajectory/selection/filter-names";
import { LABEL_PREFIX, labelIn } from "@/lib/trajectory/selection/query";
import { termsOf, type Selection } from "@/lib/trajectory/selection/selection";
import { gravestFirst, toneOfRisk } from "../behavior/risk-order";
import { dollars } from "../helpers/format";
import { taskHref } from "../tasks/addresses";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { OutcomeBadge } from "./outcome-badge";
import { ReviewBar } from "./review-bar";

export const features = tableFeatures({ rowSortingFeature, columnVisibilityFeature, rowSelectionFeature });

/** `href` opens it at the turn that matched. */
export type Row = TrajectoryRow & { href: string };

const USUAL_COLUMNS = ["model", "outcome", "turns", "tokens", "quality", "risks"];
const MAX_USUAL_LABELS = 2;

/** Offered only where there are tournaments. */
export const GAME_COLUMNS = ["tournament", "arena", "round"];

/** Until columns are chosen: the usual ones, those that apply to these rows, and those that the query or the order names. */
export function defaultColumns(rows: TrajectoryRow[], selection: Selection, sort?: string): string[] {
  const labels = [...new Set(rows.flatMap((row) => Object.keys(row.labels)))].sort();
  const named = termsOf(selection).flatMap(({ field, values }) =>
    field === "has" ? values.map(({ text }) => text) : field,
  );
  return [
    ...USUAL_COLUMNS,
    ...(rows.some((row) => rewrittenCount(row) > 0) ? ["pending"] : []),
    ...(rows.filter(({ round }) => round !== null).length > rows.length / 2 ? ["round"] : []),
    ...(rows.some(({ note }) => note) ? ["note"] : []),
    ...labels.slice(0, MAX_USUAL_LABELS).map(labelColumnId),
    // The field `failed-commands` has the column `failedCommands`.
    ...named.map((field) =>
      labelIn(field) ? field : field.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
    ),
    ...(sort ? [sort] : []),
  ];
}

const labelColumnId = (name: string): string => LABEL_PREFIX + name;

const column = createColumnHelper<typeof features, Row>();

function clipped({ getValue }: { getValue: () => string | null }) {
  return (
    <span title={getValue() ?? undefined} className="block max-w-52 truncate text-muted">
      {getValue()}
    </span>
  );
}

function risks({ risks: found, secrets }: Row) {
  const all = [...found, ...(secrets > 0 ? (["secret"] as const) : [])].sort(gravestFirst);
  const [gravest] = all;
  return (
    gravest && (
      <Badge tone={toneOfRisk(gravest)} title={all.map((risk) => RISK_FILTER_NAMES[risk]).join(", ")}>
        {RISK_FILTER_NAMES[gravest]}
        {all.length > 1 && ` +${all.length - 1}`}
      </Badge>
    )
  );
}

function nameAndState({ title, href, source, heldOut, excludedBy, duplicateOf }: Row) {
  return (
    <div className="flex items-center gap-2">
      <Link
        href={href}
        title={`${title}\n${source}`}
        className={clsx("max-w-80 truncate font-medium hover:underline", excludedBy && "text-muted")}
      >
        {title}
      </Link>
      {excludedBy && <Badge>{duplicateOf ? "Duplicate" : "Excluded"}</Badge>}
      {heldOut && <Badge tone="accent">Held out</Badge>}
    </div>
  );
}

function taskCell({ task, headline }: Row) {
  const title = task && taskTitle({ task, headline });
  return (
    title && (
      <Link
        href={taskHref(task)}
        title={title}
        className="block max-w-52 truncate text-muted hover:underline"
      >
        {title}
      </Link>
    )
  );
}

const largestFirst = { sortDescFirst: true };

const count = {
  ...largestFirst,
  cell: ({ getValue }: { getValue: () => number | null }) =>
    getValue() !== null && formatCount(getValue() ?? 0),
};

const FIXED_COLUMNS = column.columns([
  column.accessor("name", {
    header: "Trajectory",
    enableHiding: false,
    cell: ({ row }) => nameAndState(row.original),
  }),
  column.accessor("model", { header: "Model", cell: clipped }),
  column.accessor("task", { header: "Task", cell: ({ row }) => taskCell(row.original) }),
  column.accessor("repository", { header: "Repository", cell: clipped }),
  column.accessor("format", { header: "Format", cell: clipped }),
  column.accessor("tournament", { header: "Tournament", cell: clipped }),
  column.accessor("arena", { header: "Arena", cell: clipped }),
  column.accessor("round", { header: "Round" }),
  column.accessor("outcome", {
    header: "Outcome",
    cell: ({ row }) => <OutcomeBadge {...row.original} brief />,
  }),
  column.accessor("exitStatus", { header: "Exit status", cell: clipped }),
  column.accessor("turns", { header: "Turns", ...largestFirst }),
  column.accessor("tokens", { header: "Tokens", ...count }),
  column.accessor("failedCommands", { header: "Failed commands", ...count }),
  column.accessor("patchLines", { header: "Patch lines", ...count }),
  column.accessor("cost", {
    header: "Cost",
    ...largestFirst,
    cell: ({ getValue }) => getValue() !== null && dollars(getValue() ?? 0),
  }),
  column.accessor("quality", {
    header: "Quality",
    ...largestFirst,
    cell: ({ getValue }) => getValue().toFixed(2),
  }),
  column.accessor("weight", {
    header: "Weight",
    ...largestFirst,
    cell: ({ getValue }) => getValue().toFixed(2),
  }),
  column.accessor("risks", { header: "Risks", ...largestFirst, cell: ({ row }) => risks(row.original) }),
  column.accessor("pending", {
    header: "Review",
    ...largestFirst,
    cell: ({ row }) => <ReviewBar counts={row.original} />,
  }),
  column.accessor("note", { header: "Note", ...largestFirst, cell: clipped }),
]);

/** Each id is one of the server's sort keys. */
export function columnsWith(labels: string[]) {
  const labelColumns = labels.map((name) =>
    // Descending first, which puts the rows without the label last.
    column.accessor((row: Row) => labelOf(row, name)?.toString() ?? null, {
      id: labelColumnId(name),
      header: name,
      ...largestFirst,
      cell: ({ getValue }) => clipped({ getValue: () => getValue<string | null>() }),
    }),
  );
  return [...FIXED_COLUMNS, ...column.columns(labelColumns)];
}
