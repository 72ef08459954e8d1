import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/platform/text/plural";
import { MIN_FOR_A_JOB } from "@/lib/trajectory/search/index-job";

/** Says why a search is slow, while enough is unindexed for that to be felt. */
export function IndexingNotice({ unindexed }: { unindexed: number }) {
  if (unindexed < MIN_FOR_A_JOB) return null;
  return (
    <Notice>
      The search index lacks {plural(unindexed, "trajectory")} so far. Results are complete, but slower.
    </Notice>
  );
}
