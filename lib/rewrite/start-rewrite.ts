import { db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { createJob, type JobRunner } from "../platform/jobs/queue";
import { knownPrice } from "../platform/llm/prices";
import { endpointOf } from "../platform/llm/providers";
import { describeSelection } from "../trajectory/selection";
import { requireKnownNames, selected } from "../trajectory/selection-sql";
import { openToRewriting } from "./open-turns";
import { rewriteJob, type RewriteRequest } from "./rewrite-request";

/** Lists the turns to rewrite and creates the job for them. */
export async function startRewrite(request: RewriteRequest, runner: JobRunner): Promise<string> {
  const { selection, model, limit, maxCost } = request;
  await requireKnownNames(selection);
  // Throws now, rather than in the job, if a key is missing.
  if (model) endpointOf(model);
  const price = request.price ?? (model ? knownPrice(model.model) : undefined);
  if (model && maxCost !== undefined && !price) {
    throw new FilmroomError(
      "invalid",
      `The price of ${model.model} is not known, so a cost cap could not hold. Give its input and output prices.`,
    );
  }

  const title = `${model ? `Rewrite with ${model.model}` : "Rule-based drafts"}: ${describeSelection(selection)}`;
  return db().$transaction(async (tx) => {
    const id = await createJob(tx, rewriteJob, { title, input: { ...request, price }, runner });
    const total = await tx.$executeRaw`
      INSERT INTO "RewriteTask" ("jobId", "trajectoryId", "turnIndex")
      SELECT ${id}, t.id, s."turnIndex" FROM "Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id
      WHERE ${selected(selection)} AND ${openToRewriting(model !== null)}
      ORDER BY t.position, s."turnIndex" LIMIT ${limit ?? null}::int`;
    await tx.job.update({ where: { id }, data: { total } });
    return id;
  });
}
