import { randomUUID } from "node:crypto";
import { z } from "zod";
import { receiveFile } from "@/app/_server/upload";
import { clearedSchema, clearRisk, clearRiskSchema } from "@/lib/behavior/clear-risk";
import { exampleNameSchema } from "@/lib/import/example/examples";
import { startReread } from "@/lib/import/reread/start-reread";
import { startImport } from "@/lib/import/start-import";
import { markDistinct } from "@/lib/import/store/duplicates";
import { uploadPathSchema } from "@/lib/import/uploads";
import { getTrajectory, listTrajectories } from "@/lib/trajectory/list-trajectories";
import { collectionNameSchema, trajectoryIdSchema } from "@/lib/trajectory/model/inputs";
import { findHints, requireKnownNames } from "@/lib/trajectory/selection/known-names";
import { selectionSchema } from "@/lib/trajectory/selection/selection";
import { getJob } from "@/lib/workflows/jobs";
import {
  listedTrajectorySchema,
  shownTrajectorySchema,
  showTrajectory,
} from "@/lib/workflows/published/trajectory";
import { endpoint, FILE } from "./endpoint";
import { jobSchema } from "./jobs";
import { pageOf, pagingSchema, readPage } from "./paging";

const riskParameters = z.object({ id: trajectoryIdSchema, risk: clearRiskSchema.shape.risk });

export const TRAJECTORIES = [
  endpoint(
    {
      id: "importFile",
      method: "POST",
      path: "/imports",
      role: "reviewer",
      summary: "Import one file or archive. Sending it again adds nothing.",
      parameters: z.object({
        collection: collectionNameSchema,
        name: uploadPathSchema.default("upload").describe("What to call the file"),
      }),
      body: FILE,
      answer: jobSchema,
      status: 202,
    },
    async ({ parameters: { collection, name }, request }) => {
      const uploadId = randomUUID();
      await receiveFile(request, uploadId, name);
      return getJob(await startImport({ from: "upload", collection, uploadId }, "worker"));
    },
  ),
  endpoint(
    {
      id: "loadExample",
      method: "POST",
      path: "/examples/{name}",
      role: "reviewer",
      summary: "Load an example collection, with its rewrites",
      parameters: z.object({ name: exampleNameSchema }),
      answer: jobSchema,
      status: 202,
    },
    async ({ parameters: { name } }) => getJob(await startImport({ from: "example", name }, "worker")),
  ),
  endpoint(
    {
      id: "rereadSources",
      method: "POST",
      path: "/rereads",
      role: "admin",
      summary:
        "Read again the stored sources that an earlier version read. The job's result says what changed.",
      answer: jobSchema,
      status: 202,
    },
    async () => getJob(await startReread("worker")),
  ),
  endpoint(
    {
      id: "searchTrajectories",
      method: "GET",
      path: "/trajectories",
      role: "viewer",
      summary: "Search and filter trajectories, in import order",
      parameters: selectionSchema.omit({ ids: true }).extend(pagingSchema.shape),
      answer: pageOf(listedTrajectorySchema).extend({
        hints: z.array(z.string()).optional().describe("Values in the query that no trajectory has"),
      }),
    },
    async ({ parameters: { limit, after, ...selection } }) => {
      await requireKnownNames(selection);
      // If it has been deleted, an empty page would pass for the end.
      if (after) await getTrajectory(after);
      const page = await readPage(
        limit,
        async (size) => (await listTrajectories(selection, { size, after })).rows,
      );
      const hints = (await findHints(selection.where)).map(({ message }) => message);
      return { ...page, ...(hints.length > 0 && { hints }) };
    },
  ),
  endpoint(
    {
      id: "getTrajectory",
      method: "GET",
      path: "/trajectories/{id}",
      role: "viewer",
      summary: "A trajectory's turns, with their current rewrites",
      parameters: z.object({ id: trajectoryIdSchema }),
      answer: shownTrajectorySchema,
    },
    ({ parameters: { id } }) => showTrajectory(id),
  ),
  endpoint(
    {
      id: "clearRisk",
      method: "POST",
      path: "/trajectories/{id}/cleared-risks/{risk}",
      role: "reviewer",
      summary: "Mark a trajectory's risk as harmless, so that filters, scores and datasets ignore it",
      parameters: riskParameters,
      answer: clearedSchema,
    },
    ({ parameters: { id, risk } }) => clearRisk({ trajectoryId: id, risk, cleared: true }),
  ),
  endpoint(
    {
      id: "restoreRisk",
      method: "DELETE",
      path: "/trajectories/{id}/cleared-risks/{risk}",
      role: "reviewer",
      summary: "Make a cleared risk count again",
      parameters: riskParameters,
      answer: clearedSchema,
    },
    ({ parameters: { id, risk } }) => clearRisk({ trajectoryId: id, risk, cleared: false }),
  ),
  endpoint(
    {
      id: "markNotDuplicate",
      method: "POST",
      path: "/trajectories/{id}/not-duplicate",
      role: "reviewer",
      summary: "Bring back a trajectory that was marked as a duplicate, and never mark it again",
      parameters: z.object({ id: trajectoryIdSchema }),
      answer: listedTrajectorySchema,
    },
    async ({ parameters: { id } }) => {
      await markDistinct(id);
      return getTrajectory(id);
    },
  ),
];
