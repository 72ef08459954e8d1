import { z } from "zod";

export const importReportSchema = z.object({
  collection: z.string(),
  imported: z.number(),
  duplicates: z.number(),
  turns: z.number(),
  tournaments: z.number(),
  passedOver: z.number(),
  failed: z.array(z.object({ file: z.string(), reason: z.string() })),
  /** Failures beyond those that `failed` has room for. */
  unlistedFailures: z.number(),
});
export type ImportReport = z.infer<typeof importReportSchema>;

export function emptyReport(collection: string): ImportReport {
  return {
    collection,
    imported: 0,
    duplicates: 0,
    turns: 0,
    tournaments: 0,
    passedOver: 0,
    failed: [],
    unlistedFailures: 0,
  };
}
