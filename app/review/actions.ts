"use server";

import { z } from "zod";
import { applyChange } from "@/lib/review/apply-change";
import { bulkSchema, giveBulkVerdict, previewBulk, type Bulk } from "@/lib/review/bulk-verdict";
import { changeSchema, type Change } from "@/lib/review/change";
import { loadQueueView } from "@/lib/review/queue/queue-view";
import { retractVerdict } from "@/lib/review/retract-verdict";
import { saveSecondShare, secondShareSchema } from "@/lib/review/second-share";
import { act } from "../_server/action";
import { currentReviewer, rememberReviewer, reviewerNameSchema } from "../_server/reviewer";

const countedBulkSchema = bulkSchema.extend({ requestId: z.uuid(), fingerprint: z.string().max(30) });

const signedChangeSchema = changeSchema.extend({ reviewer: reviewerNameSchema });

/** Answers with the turn as it then stands. The name is the one that was on screen, which another tab may since have changed. */
export async function saveChangeAction(change: Change, reviewer: string) {
  return act(signedChangeSchema, { ...change, reviewer }, async (parsed) => {
    await applyChange(parsed, parsed.reviewer);
    return loadQueueView(parsed, parsed.queue);
  });
}

export async function previewBulkAction(bulk: Bulk) {
  return act(bulkSchema, bulk, previewBulk);
}

export async function giveBulkVerdictAction(bulk: z.input<typeof countedBulkSchema>) {
  return act(countedBulkSchema, bulk, async (parsed) => giveBulkVerdict(parsed, await currentReviewer()));
}

export async function retractBulkAction(requestId: string) {
  return act(z.uuid(), requestId, async (parsed) => retractVerdict(parsed, await currentReviewer()));
}

export async function setSecondShareAction(share: number) {
  return act(secondShareSchema, share, saveSecondShare);
}

export async function setReviewerAction(name: string) {
  return act(reviewerNameSchema, name, rememberReviewer);
}
