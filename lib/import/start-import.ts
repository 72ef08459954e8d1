import { z } from "zod";
import { db } from "../platform/db/client";
import { BASIC_CONTROLS, defineJob } from "../platform/jobs/job-type";
import { createJob, type JobRunner } from "../platform/jobs/queue";
import { collectionNameSchema } from "../trajectory/model/inputs";
import { exampleNameSchema } from "./example/examples";
import { importReportSchema } from "./import-report";
import { uploadIdSchema } from "./uploads";

const inputSchema = z.discriminatedUnion("from", [
  z.object({ from: z.literal("paths"), collection: collectionNameSchema, paths: z.array(z.string()) }),
  z.object({ from: z.literal("upload"), collection: collectionNameSchema, uploadId: uploadIdSchema }),
  // Jobs that 0.1.0 stored name none, since it had one example.
  z.object({ from: z.literal("example"), name: exampleNameSchema.default("battlesnake") }),
]);
export type ImportRequest = z.infer<typeof inputSchema>;

export const importJob = defineJob({
  kind: "import",
  unit: "kB",
  input: inputSchema,
  result: importReportSchema,
  controls: BASIC_CONTROLS,
  summarize: ({ failed, unlistedFailures }) => ({ failedFiles: failed.length + unlistedFailures }),
});

export function startImport(input: ImportRequest, runner: JobRunner): Promise<string> {
  const title =
    input.from === "example" ? "Import the example collection" : `Import into ${input.collection}`;
  return db().$transaction((tx) => createJob(tx, importJob, { title, input, runner }));
}
