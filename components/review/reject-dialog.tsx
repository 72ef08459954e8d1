import { useEffect, useEffectEvent, useState } from "react";
import { REASON_MEANINGS, REJECT_REASONS, type RejectReason } from "@/lib/review/reject-reasons";
import { Dialog } from "../ui/dialog";
import { Field, Input } from "../ui/field";
import { Kbd } from "../ui/kbd";
import { isTyping } from "./keys";
import type { Decision } from "./verdicts";

interface Props {
  /** Without one, only the action itself can be at fault. */
  hasRewrite: boolean;
  onReject: (decision: Decision) => void;
  onClose: () => void;
}

export function RejectDialog({ hasRewrite, onReject, onClose }: Props) {
  const [note, setNote] = useState("");
  const allowed = (reason: RejectReason): boolean => hasRewrite || reason === "bad-action";
  const reject = (reason: RejectReason): void =>
    onReject({ decision: "reject", reason, note: note.trim() || undefined });

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const reason = REJECT_REASONS[Number(event.key) - 1];
    if (reason && allowed(reason) && !isTyping(event) && !event.repeat && !event.ctrlKey && !event.metaKey)
      reject(reason);
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <Dialog title="Why reject it?" onClose={onClose}>
      <div className="-mx-2">
        {REJECT_REASONS.map((reason, position) => (
          <button
            key={reason}
            type="button"
            disabled={!allowed(reason)}
            onClick={() => reject(reason)}
            className="flex w-full items-center gap-3 rounded-md px-2 py-1.5 text-left enabled:hover:bg-hover disabled:opacity-45"
          >
            <Kbd>{position + 1}</Kbd>
            <span className="w-20 shrink-0 font-medium">{reason}</span>
            <span className="text-xs text-muted">{REASON_MEANINGS[reason]}</span>
          </button>
        ))}
      </div>
      <Field label="Note" hint="Optional. Write it before you choose the reason.">
        <Input value={note} maxLength={2000} onChange={({ target }) => setNote(target.value)} />
      </Field>
    </Dialog>
  );
}
