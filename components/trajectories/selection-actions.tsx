import { formatCount } from "@/lib/platform/text/plural";
import { rewrittenCount, type TurnCounts } from "@/lib/trajectory/model/status";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { BulkMenu } from "../curation/bulk-actions";
import { SelectionLink } from "../curation/selection-link";

interface Props {
  selection: Selection;
  /** With how many trajectories match, unless the selection lists them. */
  counts?: TurnCounts & { trajectories?: number };
  /** Also offer to ask a model about it, and to make a collection from it. */
  canChoose?: boolean;
  /** Its queue keeps only some turns, so it has fewer than its trajectories have pending. */
  isNarrowed?: boolean;
}

/** What can be done to a selection, and links that pass it to the next stages, each with the number of turns waiting for it. */
export function SelectionActions({ selection, counts, canChoose, isNarrowed }: Props) {
  const count = (turns = 0) =>
    turns > 0 && <span className="font-normal text-muted tabular-nums">{formatCount(turns)}</span>;
  return (
    <>
      <BulkMenu selection={selection} size={counts?.trajectories ?? selection.ids?.length ?? 0} />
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
          Review {count(isNarrowed ? 0 : counts?.pending)}
        </SelectionLink>
      )}
      <SelectionLink path="/datasets" selection={selection}>
        Export {count(counts?.approved)}
      </SelectionLink>
    </>
  );
}
