"use client";

import { functionalUpdate, useTable } from "@tanstack/react-table";
import { ArrowDown, ArrowUp } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import { useMemo } from "react";
import type { SortKey, TrajectoryRow } from "@/lib/trajectory/trajectory-row";
import { Card } from "../ui/card";
import { columns, features } from "./columns";

const PARSERS = { sort: parseAsString, order: parseAsString, after: parseAsString, before: parseAsString };
const ARIA_SORT = { asc: "ascending", desc: "descending" } as const;

/** Shows one page. The server sorts, filters and pages, from the address. */
export function TrajectoryTable({
  rows,
  sort,
  descending,
}: {
  rows: TrajectoryRow[];
  sort?: SortKey;
  descending: boolean;
}) {
  const [, setQuery] = useQueryStates(PARSERS, { shallow: false });
  const sorting = useMemo(() => (sort ? [{ id: sort, desc: descending }] : []), [sort, descending]);
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: ({ id }) => id,
    manualSorting: true,
    enableMultiSort: false,
    sortDescFirst: false,
    state: { sorting },
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      void setQuery({ sort: next?.id ?? null, order: next?.desc ? "desc" : null, after: null, before: null });
    },
  });

  return (
    <Card className="overflow-x-auto">
      <table className="w-full whitespace-nowrap tabular-nums">
        <thead className="text-left text-xs text-muted">
          <tr>
            {table.getLeafHeaders().map((header) => {
              const direction = header.column.getIsSorted();
              const Arrow = direction === "desc" ? ArrowDown : ArrowUp;
              return (
                <th
                  key={header.id}
                  aria-sort={direction ? ARIA_SORT[direction] : undefined}
                  className="h-9 px-3 font-medium"
                >
                  {header.column.getCanSort() ? (
                    <button
                      type="button"
                      onClick={header.column.getToggleSortingHandler()}
                      className="flex items-center gap-1 hover:text-ink"
                    >
                      <table.FlexRender header={header} />
                      <Arrow className={direction ? "size-3" : "invisible size-3"} />
                    </button>
                  ) : (
                    <table.FlexRender header={header} />
                  )}
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {table.getRowModel().rows.map((row) => (
            <tr key={row.id} className="border-t hover:bg-sunken">
              {row.getAllCells().map((cell) => (
                <td key={cell.id} className="h-9 px-3">
                  <table.FlexRender cell={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && (
        <p className="border-t px-6 py-12 text-center text-muted">
          No trajectory matches. Loosen or clear the filters.
        </p>
      )}
    </Card>
  );
}
