import { useSyncExternalStore } from "react";
import type { ActionResult } from "../ui/use-action";

export type SaveState = "untouched" | "saving" | "retrying" | "saved";

const RETRY_MS = 1500;

// Kept outside React, so that saves go on when the reviewer moves to another page.
let last: Promise<unknown> = Promise.resolve();
let waiting = 0;
let state: SaveState = "untouched";
const listeners = new Set<() => void>();

const warnOfLoss = (event: Event): void => event.preventDefault();

function setState(next: SaveState): void {
  state = next;
  if (waiting > 0) window.addEventListener("beforeunload", warnOfLoss);
  else window.removeEventListener("beforeunload", warnOfLoss);
  for (const listener of listeners) listener();
}

/** Sends saves in order, and repeats one until the server answers. So `send` must be safe to repeat. */
export function queueSave<Value>(send: () => Promise<ActionResult<Value>>): Promise<ActionResult<Value>> {
  waiting++;
  setState(state === "retrying" ? state : "saving");
  const saving = last.then(async () => {
    for (;;) {
      const result = await send().catch(() => null);
      if (result) {
        setState(--waiting > 0 ? "saving" : result.ok ? "saved" : "untouched");
        return result;
      }
      setState("retrying");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
  last = saving;
  return saving;
}

export async function savesSettled(): Promise<void> {
  while (waiting > 0) await last;
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSaveState(): SaveState {
  return useSyncExternalStore(
    subscribe,
    () => state,
    () => "untouched",
  );
}
