import { Option, type Command } from "commander";
import { FilmroomError, parseInput } from "@/lib/platform/errors";
import { getJob, jobResult } from "@/lib/platform/jobs/read-jobs";
import { DEFAULT_ANTHROPIC_MODEL } from "@/lib/platform/llm/providers";
import { plural } from "@/lib/platform/text/plural";
import { rewriteJob, rewriteRequestSchema, type RewriteRequest } from "@/lib/rewrite/rewrite-request";
import { countTasks, listFailures } from "@/lib/rewrite/rewrite-tasks";
import { startRewrite } from "@/lib/rewrite/start-rewrite";
import { countTurns } from "@/lib/trajectory/count-turns";
import { collectionOption, number, teacherOption } from "../options";
import { print, warn } from "../output";
import { runHere, withDatabase } from "../run";

interface Options {
  collection?: string;
  teacher?: string;
  provider: "offline" | "anthropic" | "openai";
  model?: string;
  baseUrl?: string;
  inputPrice?: number;
  outputPrice?: number;
}

export function rewrite(program: Command): void {
  const provider = new Option("--provider <name>", "openai is any compatible server; offline drafts by rule");
  program
    .command("rewrite")
    .description("rewrite the turns that have no rewrite yet")
    .addOption(collectionOption())
    .addOption(teacherOption())
    .addOption(provider.choices(["offline", "anthropic", "openai"]).makeOptionMandatory())
    .option("--model <name>", `default for anthropic: ${DEFAULT_ANTHROPIC_MODEL}`)
    .option("--base-url <url>", "the server's address, ending in /v1")
    .option("--concurrency <n>", "calls at once (default: 8)", number)
    .option("--limit <n>", "at most this many turns", number)
    .option("--max-cost <usd>", "stop before spending more", number)
    .option("--input-price <usd>", "for a million input tokens", number)
    .option("--output-price <usd>", "for a million output tokens", number)
    .option("--keep-secrets", "do not mask likely keys and tokens")
    .action((options: Options) => {
      const request = toRequest(options);
      return withDatabase(() => rewriteAndReport(request));
    });
}

function toRequest({
  collection,
  teacher,
  provider,
  baseUrl,
  inputPrice,
  outputPrice,
  ...options
}: Options): RewriteRequest {
  const model = options.model ?? (provider === "anthropic" ? DEFAULT_ANTHROPIC_MODEL : undefined);
  if (provider === "openai" && !model) throw new FilmroomError("invalid", "--provider openai needs --model.");
  if ((inputPrice === undefined) !== (outputPrice === undefined)) {
    throw new FilmroomError("invalid", "Give both --input-price and --output-price, or neither.");
  }
  return parseInput(rewriteRequestSchema, {
    ...options,
    selection: { collection, teacher },
    // The address and the key both come from the user's own shell.
    model: provider === "offline" ? null : { provider, model, baseUrl, sendKey: true },
    price: inputPrice === undefined ? undefined : { input: inputPrice, output: outputPrice },
  });
}

async function rewriteAndReport(request: RewriteRequest): Promise<void> {
  const jobId = await startRewrite(request, "command");
  await runHere(jobId, request.model ? "Rewriting" : "Drafting by rule");
  const [job, { rewritten, failed }, { turns }] = await Promise.all([
    getJob(jobId),
    countTasks(jobId),
    countTurns(request.selection),
  ]);

  for (const failure of await listFailures(jobId))
    warn(`${plural(failure.turns, "turn")} failed: ${failure.error}`);
  if (job.status !== "done") warn(`Stopped early${job.error ? `: ${job.error}` : "."}`);
  else if ((await jobResult(rewriteJob, jobId)).budgetReached)
    warn("Stopped at the cost cap. Run it again to go on.");

  const result = { rewritten, failed, skipped: turns - rewritten - failed, cost: job.cost };
  const made = plural(rewritten, request.model ? "rewrite" : "rule-based draft");
  print(
    result,
    () => `Wrote ${made}. ${failed} failed, ${result.skipped} skipped, $${result.cost.toFixed(2)} spent.`,
  );
  if (failed > 0 || job.status !== "done") process.exitCode = 1;
}
