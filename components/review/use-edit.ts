import { useState } from "react";
import { editRewriteAction, restoreVersionAction } from "@/app/review/actions";
import type { TurnView } from "@/lib/review/turn-view";
import { REWRITE_PARTS, type RewriteText } from "@/lib/trajectory/rewrite-text";
import { queueSave } from "./save-queue";
import { undoStack } from "./undo-stack";
import { fetchTurn, type Turns } from "./use-turns";

export interface Draft {
  text: RewriteText;
  saving?: boolean;
  error?: string;
}

export interface Edit {
  draft: Draft | undefined;
  start: () => void;
  type: (text: RewriteText) => void;
  cancel: () => void;
  save: () => void;
}

// By turn and outside React, so that looking at another turn or trajectory does not lose one.
const drafts = new Map<string, Draft>();

export function useEdit(turns: Turns): Edit {
  const [, setRevision] = useState(0);
  const turn = turns.current;
  const key = `${turn?.trajectoryId}/${turn?.turnIndex}`;
  const draft = drafts.get(key);

  function set(next: Draft | null): void {
    if (next) drafts.set(key, next);
    else drafts.delete(key);
    setRevision((revision) => revision + 1);
  }

  async function save(before: TurnView, text: RewriteText): Promise<void> {
    if (REWRITE_PARTS.every((part) => text[part].trim() === (before.rewrite?.[part] ?? ""))) return set(null);
    const ref = { trajectoryId: before.trajectoryId, turnIndex: before.turnIndex };
    const replaces = before.rewrite?.version ?? null;
    set({ text, saving: true });
    const result = await queueSave(() => editRewriteAction({ ...ref, replaces, text }));
    if (!result.ok) {
      turns.show(await fetchTurn(ref.trajectoryId, ref.turnIndex).catch(() => before));
      return set({
        text,
        error: `${result.error} Your draft is kept: save again to replace it, or cancel to read it.`,
      });
    }
    const edited = result.value.rewrite?.version ?? null;
    undoStack.push({
      ...ref,
      before,
      send: () => restoreVersionAction({ ...ref, replaces: edited, version: replaces }),
    });
    turns.show(result.value);
    set(null);
  }

  return {
    draft,
    start: () =>
      set({
        text: {
          obs: turn?.rewrite?.obs ?? "",
          thought: turn?.rewrite?.thought ?? "",
          act: turn?.rewrite?.act ?? "",
        },
      }),
    type: (text) => set({ text }),
    cancel: () => set(null),
    save: () => void (turn && draft && !draft.saving && save(turn, draft.text)),
  };
}
