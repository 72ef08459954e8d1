import { useEffect, useEffectEvent } from "react";
import { isTyping, KEYS as REVIEW_KEYS } from "../review/keys";

/** This one table drives the keys, the hints on buttons and the help sheet. A capital is the letter with Shift. */
export const KEYS = {
  nextTurn: { key: "j", does: "Next turn" },
  previousTurn: { key: "k", does: "Previous turn" },
  start: { key: "g", does: "The task" },
  end: { key: "G", does: "The last turn" },
  "next edit": { key: "e", does: "Next edit" },
  "previous edit": { key: "E", does: "Previous edit" },
  "next failure": { key: "f", does: "Next failure" },
  "previous failure": { key: "F", does: "Previous failure" },
  "next risk": { key: "r", does: "Next risk" },
  "previous risk": { key: "R", does: "Previous risk" },
  search: { key: "/", does: "Search this trajectory" },
  nextMatch: { key: "n", does: "Next match" },
  previousMatch: { key: "N", does: "Previous match" },
  raw: REVIEW_KEYS.raw,
  nextTrajectory: { key: "]", does: "Next trajectory" },
  previousTrajectory: { key: "[", does: "Previous trajectory" },
  turns: { key: "1", does: "Turns" },
  patch: { key: "2", does: "Patch" },
  runs: { key: "3", does: "Other runs of this task" },
  details: { key: "4", does: "Details" },
  badAction: { key: "b", does: "Mark the turn as a bad action, or undo that", changes: true },
  label: { key: "l", does: "Add a label", changes: true },
  note: { key: "c", does: "Write the note", changes: true },
  exclude: { key: "x", does: "Exclude or include", changes: true },
  holdOut: { key: "h", does: "Hold out or release", changes: true },
  help: { key: "?", does: "This list" },
} satisfies Record<string, { key: string; does: string; changes?: true }>;

export type KeyName = keyof typeof KEYS;

export const keyLabel = (name: KeyName): string => KEYS[name].key.replace(/[A-Z]/, "⇧$&");

/** For the button that does what the key does. */
export const keyHint = (name: KeyName) => ({
  title: `${KEYS[name].does} (${keyLabel(name)})`,
  "aria-keyshortcuts": KEYS[name].key.replace(/[A-Z]/, "Shift+$&"),
});

/** Each part of the page binds its own keys. None fires in a field, a dialog or a menu. */
export function useKeys(handlers: Partial<Record<KeyName, () => void>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // Many keyboards need AltGr or Option for a bracket, and Windows reports AltGr as Ctrl and Alt.
    const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isChord || (event.altKey && /^\w$/.test(event.key)) || isTyping(event)) return;
    if (document.querySelector("[role=dialog], [role=menu]")) return;
    // Shift decides the case, whatever Caps Lock says.
    const pressed = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    const name = (Object.keys(handlers) as KeyName[]).find((one) => KEYS[one].key === pressed);
    if (!name || !handlers[name]) return;
    event.preventDefault();
    if (!(event.repeat && "changes" in KEYS[name])) handlers[name]();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
