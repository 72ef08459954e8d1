"use client";

import { ArrowDown, ArrowUp, Columns3 } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import type { Later } from "@/lib/platform/later";
import type { Order } from "@/lib/trajectory/list-trajectories";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { searchedText, type Selection } from "@/lib/trajectory/selection/selection";
import type { Match } from "@/lib/turns/matching-turns";
import { href, turnHref } from "../helpers/href";
import { useLater } from "../helpers/use-later";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Checkbox } from "../ui/field";
import { Popover } from "../ui/popover";
import { GAME_COLUMNS } from "./columns";
import { MatchLine } from "./match-line";
import { SelectionActions } from "./selection-actions";
import { useTrajectoryTable } from "./use-trajectory-table";

const ARIA_SORT = { asc: "ascending", desc: "descending" } as const;

interface Props extends Order {
  rows: TrajectoryRow[];
  matches: Partial<Record<string, Match>>;
  /** The names of all labels. Each is a column. */
  labels: Later<string[]>;
  selection: Selection;
  hasTournaments: boolean;
  /** What can be done with all that match, shown until some rows are ticked. */
  children: ReactNode;
}

export function TrajectoryTable({
  rows,
  matches,
  labels,
  selection,
  hasTournaments,
  children,
  ...order
}: Props) {
  const search = searchedText(selection);
  const list = href("", { ...selection, sort: order.sort, order: order.descending && "desc" }).slice(1);
  const data = useMemo(
    () =>
      rows.map((row) => ({ ...row, href: turnHref(row.id, matches[row.id]?.turns[0], { search, list }) })),
    [rows, matches, search, list],
  );
  const table = useTrajectoryTable(data, useLater(labels).value, selection, order);
  const ids = Object.keys(table.state.rowSelection);

  return (
    <Card>
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2">
        {ids.length === 0 ? (
          children
        ) : (
          <>
            <span className="mr-2 font-medium">{ids.length} selected</span>
            <SelectionActions selection={{ ids }} canChoose />
            <Button tone="quiet" onClick={() => table.resetRowSelection(true)}>
              Use all that match
            </Button>
          </>
        )}
        <span className="flex-1" />
        <Popover
          label={
            <>
              <Columns3 /> Columns
            </>
          }
        >
          {table
            .getAllLeafColumns()
            .filter((column) => column.getCanHide())
            .filter((column) => hasTournaments || column.getIsVisible() || !GAME_COLUMNS.includes(column.id))
            .map((column) => (
              <Checkbox
                key={column.id}
                checked={column.getIsVisible()}
                onChange={(shown) => column.toggleVisibility(shown)}
              >
                {column.columnDef.header as string}
              </Checkbox>
            ))}
        </Popover>
      </div>
      <div className="@container relative overflow-x-auto">
        <table className="w-full whitespace-nowrap tabular-nums">
          <thead className="text-left text-xs text-muted">
            <tr>
              <th className="w-8 pl-3">
                <span className="sr-only">Selected</span>
                <input
                  data-needs="reviewer"
                  type="checkbox"
                  aria-label="Select this page"
                  className="block accent-solid"
                  checked={table.getIsAllRowsSelected()}
                  onChange={table.getToggleAllRowsSelectedHandler()}
                />
              </th>
              {table.getLeafHeaders().map((header) => {
                const direction = header.column.getIsSorted();
                const Arrow = direction === "desc" ? ArrowDown : ArrowUp;
                return (
                  <th
                    key={header.id}
                    aria-sort={direction ? ARIA_SORT[direction] : undefined}
                    className="h-9 pl-2 font-medium"
                  >
                    <button
                      type="button"
                      onClick={header.column.getToggleSortingHandler()}
                      className="flex items-center gap-1 hover:text-ink"
                    >
                      <table.FlexRender header={header} />
                      <Arrow className={direction ? "size-3" : "invisible size-3"} />
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          {table.getRowModel().rows.map((row) => {
            const [cells, match] = [row.getVisibleCells(), matches[row.id]];
            return (
              <tbody key={row.id} className="border-t hover:bg-sunken">
                <tr>
                  <td className="pl-3">
                    <input
                      data-needs="reviewer"
                      type="checkbox"
                      aria-label={`Select ${row.original.title}`}
                      className="block accent-solid"
                      checked={row.getIsSelected()}
                      onChange={row.getToggleSelectedHandler()}
                    />
                  </td>
                  {cells.map((cell) => (
                    <td key={cell.id} className="h-9 px-2">
                      <table.FlexRender cell={cell} />
                    </td>
                  ))}
                </tr>
                {match && (
                  <tr>
                    <td />
                    <td colSpan={cells.length} className="px-2">
                      <MatchLine trajectoryId={row.id} match={match} arrival={{ search, list }} />
                    </td>
                  </tr>
                )}
              </tbody>
            );
          })}
        </table>
      </div>
      {rows.length === 0 && (
        <p className="border-t px-6 py-12 text-center text-muted">
          No trajectory matches. Loosen or clear the filters.
        </p>
      )}
    </Card>
  );
}
