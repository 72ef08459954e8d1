import { useSyncExternalStore } from "react";
import { REWRITE_PARTS, type RewriteText } from "@/lib/trajectory/rewrite-text";
import type { TurnView } from "@/lib/review/turn-view";

export interface Draft {
  text: RewriteText;
  /** While it is being saved: the turn as saved, or null if that is refused. */
  saving?: Promise<TurnView | null>;
  error?: string;
}

// By turn, outside React and in the tab's storage, so that neither moving about nor a reload loses one.
const drafts = new Map<string, Draft | null>();
const listeners = new Set<() => void>();

function stored(key: string): Draft | null {
  const [obs, thought, act] = REWRITE_PARTS.map((part) => sessionStorage.getItem(`draft ${key} ${part}`));
  return typeof obs === "string" ? { text: { obs, thought: thought ?? "", act: act ?? "" } } : null;
}

function getDraft(key: string): Draft | null {
  if (!drafts.has(key)) drafts.set(key, stored(key));
  return drafts.get(key) ?? null;
}

export function setDraft(key: string, draft: Draft | null): void {
  drafts.set(key, draft);
  for (const part of REWRITE_PARTS) {
    if (draft) sessionStorage.setItem(`draft ${key} ${part}`, draft.text[part]);
    else sessionStorage.removeItem(`draft ${key} ${part}`);
  }
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useDraft(key: string): Draft | null {
  return useSyncExternalStore(
    subscribe,
    () => getDraft(key),
    () => null,
  );
}
