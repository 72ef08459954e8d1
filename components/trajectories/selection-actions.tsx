import { formatCount } from "@/lib/platform/text/plural";
import { rewrittenCount, type TurnCounts } from "@/lib/trajectory/model/status";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { BulkMenu } from "../curation/bulk-actions";
import type { SelectionSize } from "../curation/bulk-dialog";
import { SelectionLink } from "../curation/selection-link";

interface Props {
  selection: Selection;
  counts?: TurnCounts & { trajectories?: number; audited?: number };
  /** How many trajectories match, where neither `counts` nor the selection says. */
  size?: SelectionSize;
  /** Also offer to ask a model about it, and to make a collection from it. */
  canChoose?: boolean;
}

/** What can be done to a selection, and links that pass it to the next stages, each with the number of turns waiting for it. */
export function SelectionActions({ selection, counts, size, canChoose }: Props) {
  const count = (turns = 0) =>
    turns > 0 && <span className="font-normal text-muted tabular-nums">{formatCount(turns)}</span>;
  return (
    <>
      <BulkMenu selection={selection} size={size ?? counts?.trajectories ?? selection.ids?.length ?? 0} />
      {canChoose && (
        <>
          <SelectionLink path="/ask" selection={selection}>
            Ask a model
          </SelectionLink>
          <SelectionLink path="/collections/new" selection={selection}>
            Make a collection
          </SelectionLink>
        </>
      )}
      <SelectionLink path="/rewrite" selection={selection}>
        Rewrite {count(counts?.unwritten)}
      </SelectionLink>
      {(!counts || rewrittenCount(counts) > 0) && (
        <SelectionLink path="/review" selection={selection} query={{ queue: "trajectory" }}>
          Review {count(counts?.pending)}
        </SelectionLink>
      )}
      <SelectionLink
        path="/datasets"
        selection={selection}
        query={counts?.audited ? { include: "audited" } : undefined}
      >
        Export {count(counts && counts.approved + (counts.audited ?? 0))}
      </SelectionLink>
    </>
  );
}
