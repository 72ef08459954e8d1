import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/platform/text/plural";
import { MIN_FOR_A_JOB } from "@/lib/trajectory/search/index-job";
import { countUnindexed } from "@/lib/trajectory/search/search-index";
import { isSearch, termsOf, type Selection } from "@/lib/trajectory/selection/selection";

/** Says why a search is slow, while enough is unindexed for that to be felt. */
export async function IndexingNotice({ selection }: { selection: Selection }) {
  const count = termsOf(selection).some(isSearch) ? await countUnindexed() : 0;
  if (count < MIN_FOR_A_JOB) return null;
  return (
    <Notice>
      The search index lacks {plural(count, "trajectory")} so far. Results are complete, but slower.
    </Notice>
  );
}
