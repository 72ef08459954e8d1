import { useSyncExternalStore } from "react";
import { isTyping, KEYS } from "../../review/keys";

// One switch for the page, so that the key needs no command to be chosen first.
let isRaw = false;
const listeners = new Set<() => void>();

function onKeyDown(event: KeyboardEvent): void {
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  if (event.key.toLowerCase() !== KEYS.raw.key || isModified || event.repeat || isTyping(event)) return;
  if (event.target instanceof Element && event.target.closest("[role=dialog], [role=menu]")) return;
  isRaw = !isRaw;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener("keydown", onKeyDown);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) window.removeEventListener("keydown", onKeyDown);
  };
}

/** Whether the key has asked for every command as it was written. */
export function useRawCalls(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => isRaw,
    () => false,
  );
}
