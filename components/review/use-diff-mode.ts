import { useSyncExternalStore } from "react";

export type DiffMode = "split" | "unified";

const KEY = "filmroom.diffMode";

function subscribe(listener: () => void): () => void {
  window.addEventListener("storage", listener);
  return () => window.removeEventListener("storage", listener);
}

const read = (): DiffMode => (localStorage.getItem(KEY) === "unified" ? "unified" : "split");

function toggle(): void {
  localStorage.setItem(KEY, read() === "split" ? "unified" : "split");
  // The browser tells only other tabs.
  window.dispatchEvent(new Event("storage"));
}

/** A reviewer's preference, so it is kept in the browser and not in the address. */
export function useDiffMode(): [DiffMode, () => void] {
  return [useSyncExternalStore<DiffMode>(subscribe, read, () => "split"), toggle];
}
