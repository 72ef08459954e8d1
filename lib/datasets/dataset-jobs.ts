import { z } from "zod";
import type { JobType } from "../platform/jobs/job-type";

const inputSchema = z.object({
  datasetId: z.uuid(),
  /** The export format to write, if any. */
  format: z.string().optional(),
});

/** Writes a dataset's samples unless they exist, and then an export of them. */
export const datasetJob: JobType<z.infer<typeof inputSchema>, { files: string[] }> = {
  kind: "dataset",
  input: inputSchema,
  result: z.object({ files: z.array(z.string()) }),
};
