import { useEffect, useEffectEvent } from "react";

/** This one table drives the keys, the hints on buttons and the help sheet. */
export const KEYS = {
  approve: { key: "a", does: "Approve, and go on", once: true },
  reject: { key: "x", does: "Reject, then a digit for the reason", once: true },
  edit: { key: "e", does: "Edit the rewrite" },
  save: { key: "Mod+Enter", does: "Save the edit" },
  comment: { key: "c", does: "Comment on this turn" },
  regenerate: { key: "g", does: "Have a model write it again" },
  history: { key: "h", does: "History of versions and verdicts" },
  newer: { key: "v", does: "Show a version that has just arrived" },
  approveRest: { key: "Shift+a", does: "Approve the rest of this trajectory" },
  bulk: { key: "b", does: "Approve or reject all that match the filter" },
  skip: { key: "s", does: "Skip, without a verdict" },
  undo: { key: "z", does: "Undo the last verdict or edit", once: true },
  nextTurn: { key: "j", does: "Next turn" },
  previousTurn: { key: "k", does: "Previous turn" },
  nextTrajectory: { key: "]", does: "Next trajectory" },
  previousTrajectory: { key: "[", does: "Previous trajectory" },
  nextFinding: { key: "n", does: "Next finding" },
  previousFinding: { key: "p", does: "Previous finding" },
  evidence: { key: "f", does: "Follow each specific to where it was seen" },
  diffMode: { key: "m", does: "Paired sentences, or a split or unified word diff" },
  unfold: { key: "o", does: "Unfold the observation, the original thought and the command" },
  result: { key: "r", does: "Show or hide the command’s result" },
  // The commands listen for this one themselves, on every page.
  raw: { key: "w", does: "Show commands as they were written" },
  search: { key: "/", does: "Search" },
  palette: { key: "Mod+k", does: "Command palette" },
  help: { key: "?", does: "This list" },
} satisfies Record<string, { key: string; does: string; once?: boolean }>;

export type KeyName = keyof typeof KEYS;

/** What each key and its button do now. One that is left out is switched off. */
export type Handlers = Partial<Record<KeyName, () => void>>;

export function isTyping({ target }: { target: EventTarget | null }): boolean {
  return target instanceof Element && target.closest("input, textarea, select") !== null;
}

export function useKeys(handlers: Handlers): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // Many keyboards need AltGr for a bracket, which Windows reports as Ctrl and Alt.
    const modified = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isTyping(event) && !modified) return;
    if (event.altKey && /^\w$/.test(event.key)) return;
    const pressed = modified
      ? `Mod+${event.key}`
      : `${event.shiftKey && /^[a-z]$/i.test(event.key) ? "Shift+" : ""}${event.key.toLowerCase()}`;
    const name = (Object.keys(KEYS) as KeyName[]).find((candidate) => KEYS[candidate].key === pressed);
    if (!name || !handlers[name]) return;
    event.preventDefault();
    // A key held down must not give verdicts on turns that nobody has read.
    if (!(event.repeat && "once" in KEYS[name])) handlers[name]();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
