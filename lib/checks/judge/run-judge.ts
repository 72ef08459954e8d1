import { db } from "../../platform/db/client";
import { handle, JobPaused } from "../../platform/jobs/job-type";
import { askModel } from "../../platform/llm/ask-model";
import { Budget, BudgetSpent } from "../../platform/llm/budget";
import { callAll } from "../../platform/llm/call-all";
import { changeTurns } from "../../trajectory/change-turns";
import { maskSecrets } from "../../trajectory/secrets";
import type { RewriteRef } from "../../trajectory/status";
import { ground } from "../grounding";
import { loadCheckable, type Checkable } from "../load-checkable";
import { refreshFlags } from "../store-findings";
import { exhibitOf, JUDGE_INSTRUCTIONS } from "./question";
import { readAnswers, type Judged } from "./read-answers";
import { judgeJob, unjudged } from "./start-judge";

export const judgeHandler = handle(judgeJob, async (request, job) => {
  const ask = await askModel(request.model, new Budget(request.maxCost ?? Infinity, job.progress), job);
  const had = await db().judgement.count({ where: { jobId: job.id }, select: { _all: true, error: true } });
  const keys = await db().$queryRaw<RewriteRef[]>`
    SELECT s."trajectoryId", s."turnIndex", s.version FROM ${unjudged(request, job.id)}
    ORDER BY t.position, s."turnIndex" LIMIT ${request.limit === undefined ? null : Math.max(0, request.limit - had._all)}::int`;
  Object.assign(job.progress, {
    total: had._all + keys.length,
    done: had._all - had.error,
    failed: had.error,
  });

  async function* withTrajectories(): AsyncGenerator<{ key: RewriteRef; trajectory: Checkable }> {
    let trajectory: Checkable | undefined;
    for (const key of keys) {
      if (trajectory?.trajectoryId !== key.trajectoryId) trajectory = await loadCheckable(key.trajectoryId);
      yield { key, trajectory };
    }
  }
  const author = { jobId: job.id, model: request.model.model };

  const stop = await callAll(withTrajectories(), job, {
    concurrency: request.concurrency,
    async call({ key, trajectory }) {
      const text = await db().rewrite.findFirstOrThrow({ where: key });
      const moment = trajectory.momentAt(key.turnIndex);
      const mask = (one: string): string => maskSecrets(one, trajectory.transcript.secrets).masked;
      const exhibit = exhibitOf(moment, text, ground(text, moment), mask);
      const question = { system: JUDGE_INSTRUCTIONS, prompt: JSON.stringify(exhibit, null, 1) };
      await store(key, author, (await ask(question, (reply) => readAnswers(reply, exhibit, text))).value);
    },
    fail: ({ key }, error) => store(key, author, { error }),
  });
  if (stop && !(stop instanceof BudgetSpent)) throw new JobPaused(stop.message);
  return { budgetReached: stop !== undefined };
});

function store(
  key: RewriteRef,
  author: { jobId: string; model: string },
  outcome: Judged | { error: string },
): Promise<void> {
  return changeTurns(key.trajectoryId, async (tx) => {
    await tx.judgement.deleteMany({ where: { ...key, error: { not: null } } });
    const said = "error" in outcome ? outcome : { answers: outcome.answers };
    // Another job may have judged it meanwhile.
    const { count } = await tx.judgement.createMany({
      data: { ...key, ...author, ...said },
      skipDuplicates: true,
    });
    if (count === 0 || "error" in outcome) return;
    await tx.finding.createMany({ data: outcome.findings.map((finding) => ({ ...key, ...finding })) });
    await refreshFlags(tx, [key.trajectoryId]);
  });
}
