import { useSyncExternalStore } from "react";

const MODES = ["sentences", "split", "unified"] as const;
export type DiffMode = (typeof MODES)[number];

export const modeAfter = (mode: DiffMode): DiffMode => MODES[MODES.indexOf(mode) + 1] ?? "sentences";

const KEY = "filmroom.diffMode";

function subscribe(listener: () => void): () => void {
  window.addEventListener("storage", listener);
  return () => window.removeEventListener("storage", listener);
}

const read = (): DiffMode => MODES.find((mode) => mode === localStorage.getItem(KEY)) ?? "sentences";

function toggle(): void {
  localStorage.setItem(KEY, modeAfter(read()));
  // The browser tells only other tabs.
  window.dispatchEvent(new Event("storage"));
}

/** A reviewer's preference, so it is kept in the browser and not in the address. */
export function useDiffMode(): [DiffMode, () => void] {
  return [useSyncExternalStore<DiffMode>(subscribe, read, () => "sentences"), toggle];
}
