import { Readable } from "node:stream";
import { z } from "zod";
import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { compareModels, sidesSchema } from "@/lib/results/tournaments/compare";
import { comparisonCsv, comparisonMarkdown } from "@/lib/results/tournaments/comparison-files";

export const GET = route(
  "viewer",
  sidesSchema.extend({ format: z.enum(["md", "csv"]) }),
  async ({ format, ...sides }, request) => {
    const text = (format === "md" ? comparisonMarkdown : comparisonCsv)(await compareModels(sides));
    return download(request, { name: `comparison.${format}`, content: Readable.from(Buffer.from(text)) });
  },
);
