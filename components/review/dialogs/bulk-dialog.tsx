import { useState, type SubmitEvent } from "react";
import useSWR from "swr";
import { v4 as uuid } from "uuid";
import { giveBulkVerdictAction, previewBulkAction } from "@/app/review/actions";
import { plural } from "@/lib/platform/text/plural";
import type { Bulk } from "@/lib/review/verdicts/bulk-verdict";
import { describeSelection } from "@/lib/trajectory/selection/describe-selection";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { REJECT_REASONS } from "@/lib/turns/reject-reasons";
import { useAction } from "../../helpers/use-action";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Checkbox, Field, Select } from "../../ui/field";
import { ErrorNotice } from "../../ui/notice";
import { savesSettled } from "../session/browser-outbox";

interface Props {
  selection: Selection;
  /** Only to approve, and only what the selection takes of this trajectory. */
  restOf?: string;
  /** `summary` is a sentence that says what was done. */
  onDone: (given: { requestId: string; summary: string }) => void;
  onClose: () => void;
}

export function BulkDialog({ selection, restOf, onDone, onClose }: Props) {
  const isRest = restOf !== undefined;
  const { busy, error, run } = useAction();
  const [requestId] = useState(() => uuid());
  const [bulk, setBulk] = useState<Bulk>({
    selection: isRest
      ? { ...selection, ids: (selection.ids ?? [restOf]).filter((id) => id === restOf) }
      : selection,
    verdict: { decision: "approve" },
    withFlagged: !isRest && selection.review === "flagged",
  });
  const count = () => savesSettled().then(() => previewBulkAction(bulk));
  const { data, isLoading, mutate } = useSWR([requestId, bulk], count, {
    revalidateOnFocus: false,
    keepPreviousData: true,
  });
  // The last counts keep the checkboxes in place while new ones load.
  const counts = data?.ok ? data.value : undefined;
  const preview = isLoading ? undefined : counts;
  const verb = bulk.verdict.decision === "approve" ? "Approve" : "Reject";

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!preview?.turns || busy) return;
    const give = async () => {
      const result = await giveBulkVerdictAction({ ...bulk, requestId, fingerprint: preview.fingerprint });
      if (!result.ok) await mutate();
      return result;
    };
    run(give, (turns) =>
      onDone({ requestId, summary: `Recorded as a bulk verdict on ${plural(turns, "turn")}.` }),
    );
  }
  function choose(value: string): void {
    const reason = REJECT_REASONS.find((one) => one === value);
    setBulk({ ...bulk, verdict: reason ? { decision: "reject", reason } : { decision: "approve" } });
  }
  return (
    <Dialog
      title={
        isRest
          ? "Approve the rest of this trajectory"
          : `Every pending turn in ${describeSelection(selection)}`
      }
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex flex-col gap-3">
        {/* First, so that it has the focus, and never disabled, which would lose it. */}
        <Button
          type="submit"
          tone="primary"
          aria-disabled={busy || !preview?.turns}
          className="order-last self-start aria-disabled:opacity-45"
        >
          {preview ? `${verb} ${plural(preview.turns, "turn")}` : "Counting…"}
        </Button>
        {!isRest && (
          <Field label="Verdict">
            <Select onChange={({ target }) => choose(target.value)}>
              <option value="">Approve</option>
              {REJECT_REASONS.map((reason) => (
                <option key={reason} value={reason}>
                  Reject as {reason}
                </option>
              ))}
            </Select>
          </Field>
        )}
        <Checkbox checked={bulk.withFlagged} onChange={(withFlagged) => setBulk({ ...bulk, withFlagged })}>
          Include flagged turns{preview && ` (${preview.flagged})`}
        </Checkbox>
        {counts && counts.skipped > 0 && (
          <Checkbox
            checked={bulk.withSkipped ?? false}
            onChange={(withSkipped) => setBulk({ ...bulk, withSkipped })}
          >
            Include turns that you skipped ({counts.skipped})
          </Checkbox>
        )}
        <p className="text-muted">
          {preview && !isRest && `They are in ${plural(preview.trajectories, "trajectory")}. `}
          {isRest &&
            Object.keys(selection).length > 0 &&
            `It takes only the pending turns that match this queue’s filter, ${describeSelection(selection)}. `}
          It is recorded as bulk, and never counted as read.
          {!isRest &&
            verb === "Approve" &&
            " A dataset takes a whole filter’s approval only if you ask it to."}
        </p>
        <ErrorNotice error={error ?? (data?.ok === false ? data.error : null)} />
      </form>
    </Dialog>
  );
}
