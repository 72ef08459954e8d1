"use client";

import { queueKey } from "@/lib/review/queue/orders";
import type { Queue } from "@/lib/review/queue/queue";
import { queueHref } from "../helpers/href";
import { KeyButton } from "./key-button";
import { useKeys } from "./keys";
import { QueueSelect } from "./review-header";
import { outbox, savesSettled } from "./session/browser-outbox";
import { sendUndo } from "./session/changes";
import { canUndo } from "./session/undo-stack";
import { useReopen } from "./use-reopen";
import { useUndo } from "./use-undo";

export function EmptyQueueControls({ queue, reviewer }: { queue: Queue; reviewer: string }) {
  const reopen = useReopen();
  // The verdict that emptied the queue can still be taken back.
  const undo = useUndo(queue, (last) => {
    sendUndo({ outbox, queue, reviewer }, last);
    void savesSettled().then(() => reopen(queueHref(queue, last.before)));
  });
  useKeys({ undo });
  return (
    <>
      <QueueSelect queue={queue} />
      {canUndo(queueKey(queue)) && (
        <KeyButton name="undo" handlers={{ undo }} tone="quiet">
          Undo
        </KeyButton>
      )}
    </>
  );
}
