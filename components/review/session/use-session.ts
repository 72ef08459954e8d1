import { useEffect, useState, useSyncExternalStore } from "react";
import { toast } from "sonner";
import type { QueueUpdate } from "@/lib/review/queue/advance-queue";
import type { OpenedQueue } from "@/lib/review/queue/open-queue";
import type { Queue } from "@/lib/review/queue/queue";
import { afterPaint } from "../../helpers/after-paint";
import { fetchJson } from "../../helpers/fetch-json";
import { queueHref } from "../../helpers/href";
import { useReopen } from "../use-reopen";
import { outbox, savesSettled } from "./browser-outbox";
import { Session, type SessionDependencies, type Shown } from "./session";

const TIMEOUT_MS = 30_000;

const BROWSER: SessionDependencies = {
  outbox,
  advance: (request) =>
    fetchJson<QueueUpdate>("/api/review/advance", {
      method: "POST",
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }),
  showInfo: (message) => toast(message),
  showWarning: (message) => toast.warning(message),
};

const releaseLeases = (): void => void navigator.sendBeacon("/api/review/leave");

export function useSession(
  queue: Queue,
  start: NonNullable<OpenedQueue["start"]>,
  reviewer: string,
): [Session, Shown] {
  const reopen = useReopen();
  const [session] = useState(() => new Session(queue, reviewer, start, BROWSER));
  const read = (): Shown => session.shown;
  const shown = useSyncExternalStore(session.subscribe, read, read);
  useEffect(() => {
    const close = session.open();
    window.addEventListener("pagehide", releaseLeases);
    return () => {
      close();
      window.removeEventListener("pagehide", releaseLeases);
      releaseLeases();
    };
  }, [session]);

  const address = queueHref(queue, shown.at);
  // Next draws its whole tree again for a new address.
  useEffect(() => afterPaint(() => window.history.replaceState(null, "", address)), [address]);

  const [hasEnded, end] = [shown.phase === "ended", queueHref(queue)];
  useEffect(() => {
    let isWanted = hasEnded;
    // The next page is read from the database, so it has to wait for unsaved changes.
    void savesSettled().then(() => isWanted && reopen(end));
    return () => void (isWanted = false);
  }, [hasEnded, end, reopen]);
  return [session, shown];
}
