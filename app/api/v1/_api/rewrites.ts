import { z } from "zod";
import { withReceivedFile } from "@/app/_server/upload";
import { getJob } from "@/lib/platform/jobs/read-jobs";
import { importRewrites } from "@/lib/rewrite/import-rewrites";
import { listRecipes, newRecipeSchema, saveRecipe } from "@/lib/rewrite/recipes";
import { rewriteRequestSchema } from "@/lib/rewrite/rewrite-request";
import { startRewrite } from "@/lib/rewrite/start-rewrite";
import { endpoint, FILE } from "./endpoint";
import { jobSchema } from "./jobs";

const recipeSchema = z.object({
  id: z.int(),
  name: z.string(),
  version: z.int(),
  provider: z.string(),
  model: z.string(),
});

const reportSchema = z.object({
  imported: z.int(),
  duplicates: z.int(),
  displaced: z.int(),
  failed: z.array(z.object({ line: z.int(), reason: z.string() })),
});

export const REWRITES = [
  endpoint(
    {
      id: "listRecipes",
      method: "GET",
      path: "/recipes",
      role: "viewer",
      summary: "List recipes",
      answer: z.object({ items: z.array(recipeSchema) }),
    },
    async () => ({ items: await listRecipes() }),
  ),
  endpoint(
    {
      id: "saveRecipe",
      method: "POST",
      path: "/recipes",
      role: "admin",
      summary: "Save a recipe, or its next version",
      body: newRecipeSchema,
      answer: recipeSchema,
      status: 201,
    },
    ({ body }) => saveRecipe(body),
  ),
  endpoint(
    {
      id: "startRewrite",
      method: "POST",
      path: "/rewrites",
      role: "admin",
      summary: "Rewrite turns with a recipe, or with a null recipeId, draft them by rule",
      body: rewriteRequestSchema,
      answer: jobSchema,
      status: 202,
    },
    async ({ body }) => getJob(await startRewrite(body, "worker")),
  ),
  endpoint(
    {
      id: "importRewrites",
      method: "POST",
      path: "/rewrites/import",
      role: "reviewer",
      summary: "Import JSON Lines of {trajectory, turn, obs, thought, act}",
      body: FILE,
      answer: reportSchema,
    },
    ({ request }) => withReceivedFile(request, "rewrites.jsonl", importRewrites),
  ),
];
