"use server";

import { reviewerName } from "@/lib/platform/config";
import {
  editRewrite,
  editSchema,
  restorationSchema,
  restoreVersion,
  type Edit,
  type Restoration,
} from "@/lib/review/edit-rewrite";
import { recordVerdict, verdictSchema, type NewVerdict } from "@/lib/review/record-verdict";
import { retractionSchema, retractVerdict, type NewRetraction } from "@/lib/review/retract-verdict";
import { loadTurnView, type TurnView } from "@/lib/review/turn-view";
import type { TurnRef } from "@/lib/trajectory/status";
import { act } from "../_server/action";

/** Each action answers with the turn as it then stands. */
function thenView<Change extends TurnRef>(change: (input: Change, reviewer: string) => Promise<unknown>) {
  return async (input: Change): Promise<TurnView> => {
    await change(input, reviewerName());
    return loadTurnView(input);
  };
}

export async function recordVerdictAction(verdict: NewVerdict) {
  return act(verdictSchema, verdict, thenView(recordVerdict));
}

export async function retractVerdictAction(retraction: NewRetraction) {
  return act(retractionSchema, retraction, thenView(retractVerdict));
}

export async function editRewriteAction(edit: Edit) {
  return act(editSchema, edit, thenView(editRewrite));
}

export async function restoreVersionAction(restoration: Restoration) {
  return act(restorationSchema, restoration, thenView(restoreVersion));
}
