import type { TurnView } from "@/lib/review/turn-view";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";

/** What has been said against a turn. */
export function VerdictNotices({
  turn,
  onWithdraw,
}: {
  turn: TurnView;
  onWithdraw: (requestId: string) => void;
}) {
  return turn.verdicts
    .filter(({ decision }) => decision === "reject" || turn.status === "disputed")
    .map(({ requestId, reviewer, decision, reason, note }) => (
      <Notice
        key={requestId}
        tone="warn"
        action={
          <Button className="h-7!" onClick={() => onWithdraw(requestId)}>
            Withdraw
          </Button>
        }
      >
        {reviewer}{" "}
        {decision === "approve" ? (
          "approved this."
        ) : (
          <>
            rejected this as <strong className="font-semibold">{reason}</strong>.
          </>
        )}
        {reason === "bad-action" &&
          " The turn stays as context and is never trained on, however it is reworded."}
        {note && <span className="verbatim"> “{note}”</span>}
      </Notice>
    ));
}
