import { functionalUpdate, useTable } from "@tanstack/react-table";
import { parseAsArrayOf, parseAsString, useQueryStates } from "nuqs";
import { useMemo } from "react";
import type { Order } from "@/lib/trajectory/list-trajectories";
import { SORT_KEYS } from "@/lib/trajectory/model/trajectory-row";
import { LABEL_PREFIX, labelIn } from "@/lib/trajectory/selection/query";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { columnsWith, defaultColumns, features, type Row } from "./columns";

const PARSERS = {
  sort: parseAsString,
  order: parseAsString,
  after: parseAsString,
  before: parseAsString,
  columns: parseAsArrayOf(parseAsString),
};

/** The order and columns are kept in the URL, from which the server sorts and pages. */
export function useTrajectoryTable(
  data: Row[],
  allLabels: string[] | null | undefined,
  selection: Selection,
  { sort, descending = false }: Order,
) {
  const [query, setQuery] = useQueryStates(PARSERS, { shallow: false });
  const sorting = useMemo(() => (sort ? [{ id: sort, desc: descending }] : []), [sort, descending]);
  const shown = useMemo(
    () => query.columns ?? defaultColumns(data, selection, sort),
    [query.columns, data, selection, sort],
  );
  // The columns on show do not wait for the list of all labels.
  const labels = useMemo(
    () => [...new Set([...shown.flatMap((id) => labelIn(id) ?? []), ...(allLabels ?? [])])].sort(),
    [shown, allLabels],
  );
  const columns = useMemo(() => columnsWith(labels), [labels]);
  const columnVisibility = useMemo(() => {
    const ids = [...SORT_KEYS, ...labels.map((name) => LABEL_PREFIX + name)];
    return Object.fromEntries(ids.map((id) => [id, id === "name" || shown.includes(id)]));
  }, [shown, labels]);
  return useTable({
    features,
    columns,
    data,
    getRowId: ({ id }) => id,
    manualSorting: true,
    enableMultiSort: false,
    sortDescFirst: false,
    state: { sorting, columnVisibility },
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      void setQuery({ sort: next?.id ?? null, order: next?.desc ? "desc" : null, after: null, before: null });
    },
    onColumnVisibilityChange: (update) => {
      const visible = functionalUpdate(update, columnVisibility);
      void setQuery({ columns: Object.keys(visible).filter((id) => visible[id]) });
    },
  });
}
