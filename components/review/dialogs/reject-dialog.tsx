import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent as ReactKeyboardEvent } from "react";
import type { Decision } from "@/lib/review/verdicts/change";
import { REASON_MEANINGS, type RejectReason } from "@/lib/turns/reject-reasons";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { CONTROL, Field } from "../../ui/field";
import { Kbd } from "../../ui/kbd";
import { isTyping } from "../keys";

interface Props {
  /** Without one, only the action itself can be at fault. */
  hasRewrite: boolean;
  onReject: (decision: Decision) => void;
  onExclude: ((note: string | undefined) => void) | undefined;
  onClose: () => void;
}

// Safari ends a composition before it reports the Enter that ended it, and marks that key only by this code.
const COMPOSING_KEY_CODE = 229;

export function RejectDialog({ hasRewrite, onReject, onExclude, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const [chosenName, setChosenName] = useState(hasRewrite ? "other" : "bad-action");
  const noteField = useRef<HTMLTextAreaElement>(null);
  const note = typed.trim() || undefined;
  const rejecting = (reason: RejectReason, isPossible = hasRewrite) => ({
    name: reason as string,
    meaning: REASON_MEANINGS[reason],
    save: isPossible ? () => onReject({ decision: "reject", reason, note }) : undefined,
  });
  const groups = [
    {
      title: "A bad rewrite, which can be regenerated",
      choices: (["superficial", "ungrounded", "hindsight", "wrong-act", "other"] as const).map((reason) =>
        rejecting(reason),
      ),
    },
    { title: "A bad action by the teacher", choices: [rejecting("bad-action", true)] },
    {
      title: "A bad trajectory",
      choices: [
        {
          name: "exclude",
          meaning: "Leave the whole trajectory out of review and datasets",
          save: onExclude && (() => onExclude(note)),
        },
      ],
    },
  ];
  const choices = groups.flatMap((group) => group.choices);
  const chosen = choices.find(({ name }) => name === chosenName);

  // A digit rejects at once. With Shift, or from the note with Ctrl, it chooses the reason that Enter will save.
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const [isInNote, hasControl] = [isTyping(event), event.ctrlKey || event.metaKey];
    if (event.altKey || event.isComposing || (isInNote && !hasControl)) return;
    const isDigit = /^\d$/.test(event.key);
    const choice = choices[Number(isDigit ? event.key : /^Digit(\d)$/.exec(event.code)?.[1]) - 1];
    if (!choice?.save && (event.key !== "n" || hasControl)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (isDigit && !hasControl) return choice?.save?.();
    if (choice) setChosenName(choice.name);
    noteField.current?.focus();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  function saveOnEnter(event: ReactKeyboardEvent): void {
    const isComposing = event.nativeEvent.isComposing || event.keyCode === COMPOSING_KEY_CODE;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    chosen?.save?.();
  }

  return (
    <Dialog title="Why reject it?" onClose={onClose}>
      {groups.map((group) => (
        <div key={group.title} role="group" aria-label={group.title} className="-mx-2">
          <h3 className="px-2 pb-1 text-xs font-medium text-muted">{group.title}</h3>
          {group.choices.map((choice) => (
            <button
              key={choice.name}
              type="button"
              disabled={!choice.save}
              onClick={choice.save}
              className="flex w-full items-center gap-3 rounded-md px-2 py-1.5 text-left enabled:hover:bg-hover disabled:opacity-45"
            >
              <Kbd>{choices.indexOf(choice) + 1}</Kbd>
              <span className="w-20 shrink-0 font-medium">{choice.name}</span>
              <span className="text-xs text-muted">{choice.meaning}</span>
            </button>
          ))}
        </div>
      ))}
      <Field label="Note" hint="Shift+digit picks a reason and starts a note. Ctrl/⌘+digit changes it.">
        <textarea
          ref={noteField}
          rows={2}
          value={typed}
          maxLength={2000}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={saveOnEnter}
          className={`${CONTROL} py-1.5`}
        />
      </Field>
      <Button onClick={chosen?.save}>
        {chosenName === "exclude" ? "Exclude the trajectory" : `Reject as ${chosenName}`}
        <span aria-hidden className="flex">
          <Kbd>Enter</Kbd>
        </span>
      </Button>
    </Dialog>
  );
}
