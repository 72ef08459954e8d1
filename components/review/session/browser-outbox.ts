import { useSyncExternalStore } from "react";
import { toast } from "sonner";
import { saveChangeAction } from "@/app/review/actions";
import { afterPaint } from "../../helpers/after-paint";
import { setDraft } from "./drafts";
import { IDLE, Outbox, type SaveStatus } from "./outbox";
import { browserStorage } from "./storage";

const SIGN_IN_TOAST = "signed out";

const confirmClosing = (event: Event): void => event.preventDefault();

function promptSignIn(reviewer: string | null): void {
  if (reviewer === null) return void toast.dismiss(SIGN_IN_TOAST);
  toast.error(`Your changes are kept, and will be saved once ${reviewer} is signed in again.`, {
    id: SIGN_IN_TOAST,
    duration: Infinity,
    action: { label: "Sign in", onClick: () => window.open("/sign-in") },
  });
}

/** This tab's outbox. It is outside React, so that saves go on when the reviewer moves to another page. */
export const outbox = new Outbox({
  // The change is in storage already. On one machine, the server's work on it would hold up the next turn's frame.
  save: async (change, reviewer) => {
    await new Promise<void>(afterPaint);
    return saveChangeAction(change, reviewer);
  },
  storage: browserStorage,
  // Browsers offer no locks on plain HTTP. Another tab may then send a change too, and the server stores it once.
  withLock: (key, work) => void (isSecureContext ? navigator.locks.request(key, work) : work()),
  setDraft,
  showError: (message) => toast.error(message, { duration: Infinity }),
  promptSignIn,
  warnBeforeClosing: (isOn) =>
    window[isOn ? "addEventListener" : "removeEventListener"]("beforeunload", confirmClosing),
  reloadPage: () => location.reload(),
});

export const openOutbox = (reviewer: string): void => outbox.open(reviewer);

export const savesSettled = (): Promise<void> => outbox.settled();

export function useOutbox(): SaveStatus {
  return useSyncExternalStore(
    outbox.subscribe,
    () => outbox.status,
    () => IDLE,
  );
}
