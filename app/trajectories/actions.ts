"use server";

import { refresh, revalidatePath } from "next/cache";
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { clearRisk, clearRiskSchema, type ClearRiskRequest } from "@/lib/behavior/clear-risk";
import { applyBulkAction } from "@/lib/curation/bulk/apply-bulk-action";
import { bulkRequestSchema, type BulkRequest } from "@/lib/curation/bulk/bulk-change";
import { undoBulkAction } from "@/lib/curation/bulk/history";
import { saveTickedRows } from "@/lib/curation/bulk/ticked-rows";
import {
  holdOutRepositories,
  listNameSchema,
  releaseRepositories,
  releaseTasks,
  repositoriesSchema,
} from "@/lib/curation/hold-outs/held-out-lists";
import { holdOut, holdOutRequestSchema, type HoldOutRequest } from "@/lib/curation/hold-outs/hold-out";
import { recordVerdict } from "@/lib/review/verdicts/record-verdict";
import { retractVerdict } from "@/lib/review/verdicts/retract-verdict";
import { ordinalSchema, trajectoryIdSchema, turnRefSchema } from "@/lib/trajectory/model/inputs";
import type { TurnRef } from "@/lib/trajectory/model/status";
import {
  deleteView,
  saveView,
  saveViewSchema,
  type SaveViewRequest,
} from "@/lib/trajectory/selection/saved-views";
import { act } from "../_server/action";

export async function saveViewAction(view: SaveViewRequest) {
  return act("reviewer", saveViewSchema, view, (parsed) =>
    saveView(parsed).then(() => revalidatePath("/trajectories")),
  );
}

export async function deleteViewAction(name: string) {
  return act("admin", saveViewSchema.shape.name, name, (parsed) =>
    deleteView(parsed).then(() => revalidatePath("/trajectories")),
  );
}

export async function saveTickedRowsAction(ids: string[]) {
  return act("reviewer", z.array(trajectoryIdSchema), ids, saveTickedRows);
}

export async function applyBulkChangeAction(request: BulkRequest) {
  return act("reviewer", bulkRequestSchema, request, (parsed, { name }) =>
    applyBulkAction(parsed, name).finally(refresh),
  );
}

export async function undoBulkChangeAction(id: number) {
  return act("reviewer", ordinalSchema, id, (parsed) => undoBulkAction(parsed).finally(refresh));
}

export async function holdOutAction(request: HoldOutRequest) {
  return act("reviewer", holdOutRequestSchema, request, (parsed, { name }) =>
    holdOut(parsed, name).finally(refresh),
  );
}

export async function releaseTaskListAction(name: string) {
  return act("reviewer", listNameSchema, name, (parsed) => releaseTasks(parsed).finally(refresh));
}

export async function holdOutRepositoriesAction(names: string[]) {
  return act("reviewer", repositoriesSchema, names, (parsed) => holdOutRepositories(parsed).finally(refresh));
}

export async function releaseRepositoriesAction(names: string[]) {
  return act("reviewer", repositoriesSchema, names, (parsed) => releaseRepositories(parsed).finally(refresh));
}

/** `version` is that of the rewrite on screen, if there is one. */
export async function markBadActionAction(turn: TurnRef & { version: number | null }) {
  const rejection = { decision: "reject", reason: "bad-action" } as const;
  return act(
    "reviewer",
    turnRefSchema.extend({ version: ordinalSchema.nullable() }),
    turn,
    (parsed, { name }) =>
      recordVerdict({ ...parsed, ...rejection, requestId: randomUUID() }, name).finally(refresh),
  );
}

export async function withdrawVerdictAction(requestId: string) {
  return act("reviewer", z.uuid(), requestId, (parsed, { name }) =>
    retractVerdict(parsed, name).finally(refresh),
  );
}

export async function clearRiskAction(request: ClearRiskRequest) {
  return act("reviewer", clearRiskSchema, request, clearRisk);
}
