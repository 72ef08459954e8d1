import dynamic from "next/dynamic";
import { toast } from "sonner";
import { isBlind, queueKey } from "@/lib/review/queue/orders";
import type { TurnView } from "@/lib/review/turn-view";
import { Dialog } from "../../ui/dialog";
import { Kbd } from "../../ui/kbd";
import { keyLabel } from "../key-button";
import { KEYS, type Handlers, type KeyName } from "../keys";
import { addComment, giveVerdict, restore, setExcluded } from "../session/changes";
import type { Session } from "../session/session";
import { pushUndo } from "../session/undo-stack";
import type { DialogName } from "../use-handlers";
import { CommentDialog } from "./comment-dialog";
import { Palette } from "./palette";
import { RejectDialog } from "./reject-dialog";

// Loaded when first opened, to keep the screen itself light. The others take typing at once, so they cannot wait.
const RegenerateDialog = dynamic(async () => (await import("./regenerate-dialog")).RegenerateDialog);
const HistoryDialog = dynamic(async () => (await import("./history-dialog")).HistoryDialog);
const BulkDialog = dynamic(async () => (await import("./bulk-dialog")).BulkDialog);

interface Props {
  dialog: DialogName;
  session: Session;
  turn: TurnView | undefined;
  handlers: Handlers;
  onClose: () => void;
}

export function ReviewDialogs({ dialog, session, turn, handlers, onClose }: Props) {
  const { queue } = session;
  function closing<Given>(act: (given: Given) => void): (given: Given) => void {
    return (given) => {
      onClose();
      act(given);
    };
  }
  function afterBulk({ requestId, summary }: { requestId: string; summary: string }): void {
    toast(`${summary} Undo it with z, or on the Team page.`);
    pushUndo({ queue: queueKey(queue), bulk: requestId });
    session.update({ phase: "ended" });
  }

  if (dialog === "help") return <HelpSheet onClose={onClose} />;
  if (dialog === "palette" || dialog === "search")
    return <Palette {...{ queue, handlers, onClose }} onlySearch={dialog === "search"} />;
  if (dialog === "bulk")
    return <BulkDialog selection={queue.selection} onClose={onClose} onDone={closing(afterBulk)} />;
  if (!turn) return null;
  if (dialog === "approveRest")
    return (
      <BulkDialog
        selection={queue.selection}
        restOf={turn.trajectoryId}
        onClose={onClose}
        onDone={closing(afterBulk)}
      />
    );
  if (dialog === "comment")
    return (
      <CommentDialog
        turnIndex={turn.turnIndex}
        onClose={onClose}
        onComment={closing((text) => addComment(session, turn, text))}
      />
    );
  if (dialog === "history")
    return (
      <HistoryDialog
        turn={turn}
        onClose={onClose}
        onRestore={closing(({ version, current }) => restore(session, turn, version, current))}
      />
    );
  if (dialog === "regenerate")
    return <RegenerateDialog turn={turn} onClose={onClose} onDone={() => session.reload(turn)} />;
  return (
    <RejectDialog
      hasRewrite={turn.rewrite !== null}
      onReject={closing((verdict) => giveVerdict(session, turn, verdict))}
      onExclude={isBlind(queue) ? undefined : closing((note) => setExcluded(session, turn, true, note))}
      onClose={onClose}
    />
  );
}

function HelpSheet({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose} wide>
      <dl className="grid gap-x-10 gap-y-1.5 md:grid-cols-2">
        {(Object.keys(KEYS) as KeyName[]).map((name) => (
          <div key={name} className="flex items-center justify-between gap-4">
            <dt>{KEYS[name].does}</dt>
            <dd className="flex">
              <Kbd>{keyLabel(name)}</Kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
