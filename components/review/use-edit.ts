import { editRewriteAction, restoreVersionAction } from "@/app/review/actions";
import type { TurnView } from "@/lib/review/turn-view";
import { REWRITE_PARTS, type RewriteText } from "@/lib/trajectory/rewrite-text";
import { setDraft, useDraft, type Draft } from "./drafts";
import { queueSave } from "./save-queue";
import { forgetUndo, undoStack, type Undo } from "./undo-stack";
import { fetchTurn, type Turns } from "./use-turns";

export interface Edit {
  draft: Draft | null;
  start: () => void;
  type: (text: RewriteText) => void;
  /** Not once the save is on its way, since it would land all the same. */
  cancel: (() => void) | undefined;
  save: () => void;
}

export function useEdit(turns: Turns): Edit {
  const turn = turns.current;
  const key = `${turn?.trajectoryId}/${turn?.turnIndex}`;
  const draft = useDraft(key);

  function save(before: TurnView, text: RewriteText): void {
    if (REWRITE_PARTS.every((part) => text[part].trim() === (before.rewrite?.[part] ?? "")))
      return setDraft(key, null);
    const ref = { trajectoryId: before.trajectoryId, turnIndex: before.turnIndex };
    const replaces = before.rewrite?.version ?? null;

    const saving = queueSave(() => editRewriteAction({ ...ref, replaces, text })).then(async (result) => {
      turns.show(
        result.ok ? result.value : await fetchTurn(ref.trajectoryId, ref.turnIndex).catch(() => before),
      );
      if (!result.ok) forgetUndo(undo);
      setDraft(
        key,
        result.ok
          ? null
          : {
              text,
              error: `${result.error} Your draft is kept: save again to replace it, or cancel to read it.`,
            },
      );
      return result.ok ? result.value : null;
    });
    const undo: Undo = {
      ...ref,
      before,
      send: async () =>
        restoreVersionAction({
          ...ref,
          replaces: (await saving)?.rewrite?.version ?? null,
          version: replaces,
        }),
    };
    undoStack.push(undo);
    setDraft(key, { text, saving });
    // So that the next key is a command again, and not more text.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  return {
    draft,
    start: () =>
      setDraft(key, {
        text: {
          obs: turn?.rewrite?.obs ?? "",
          thought: turn?.rewrite?.thought ?? "",
          act: turn?.rewrite?.act ?? "",
        },
      }),
    type: (text) => setDraft(key, { text }),
    cancel: draft?.saving ? undefined : () => setDraft(key, null),
    save: () => void (turn && draft && save(turn, draft.text)),
  };
}
