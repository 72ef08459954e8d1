import { Option, type Command } from "commander";
import { FilmroomError, parseInput } from "@/lib/platform/errors";
import { DEFAULT_ANTHROPIC_MODEL } from "@/lib/platform/llm/providers";
import { plural } from "@/lib/platform/text/plural";
import { getRecipe, newRecipeSchema, saveRecipe, type Recipe } from "@/lib/recipes/recipes";
import { countOutcomes, type RepairOutcomes } from "@/lib/rewrite/job/repair-outcomes";
import { rewriteRequestSchema, TURN_CHOICES, type RewriteRequest } from "@/lib/rewrite/job/rewrite-request";
import { countTasks, listFailures } from "@/lib/rewrite/job/rewrite-tasks";
import { startRewrite } from "@/lib/rewrite/job/start-rewrite";
import { countTurns } from "@/lib/turns/count-turns";
import { getJob } from "@/lib/workflows/jobs";
import { collectionOption, number, teacherOption, whereOption } from "../options";
import { print, warn } from "../output";
import { indexHere, runHere, withQuery } from "../run";

interface Options {
  collection?: string;
  teacher?: string;
  where?: string;
  provider?: "offline" | "anthropic" | "openai";
  recipe?: string;
  judge?: string;
  regenerate?: string;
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
    .addOption(whereOption())
    .addOption(provider.choices(["offline", "anthropic", "openai"]))
    .option("--model <name>", `default for anthropic: ${DEFAULT_ANTHROPIC_MODEL}`)
    .option("--base-url <url>", "the server's address, ending in /v1")
    .option("--concurrency <n>", "calls at once (default: 8)", number)
    .option("--limit <n>", "at most this many turns", number)
    .option("--max-cost <usd>", "stop before spending more", number)
    .option("--batch", "use the provider's batch API: half price, and replies can take a day")
    .option("--input-price <usd>", "for a million input tokens", number)
    .option("--output-price <usd>", "for a million output tokens", number)
    .option("--keep-secrets", "do not mask likely keys and tokens")
    .option("--recipe <name>", "the latest version of a recipe, in place of --provider and its options")
    .option("--judge <recipe>", "judge each rewrite with this recipe")
    .option(
      "--repair <n>",
      "write a faulted rewrite again up to n times (default: 2 with --judge, else 0)",
      number,
    )
    .addOption(
      new Option("--regenerate <turns>", "replace these turns' rewrites instead").choices(
        TURN_CHOICES.slice(1),
      ),
    )
    .option("--note <text>", "for the model, when regenerating")
    .action((options: Options) => {
      const { collection, teacher, where, regenerate: turns } = options;
      const request = parseInput(rewriteRequestSchema, {
        ...options,
        selection: { collection, teacher, where },
        turns,
        recipeId: null,
      });
      const loadRecipe = recipeFrom(options);
      return withQuery(where, async () => {
        const recipeId = (await loadRecipe?.())?.id ?? null;
        const judgeId =
          options.judge === undefined ? undefined : (await getRecipe({ name: options.judge })).id;
        await rewriteAndReport({ ...request, recipeId, judgeId });
      });
    });
}

/** Checks the options now, and gives the way to their recipe. A model named by flags is saved as a recipe too. */
function recipeFrom({
  provider,
  recipe,
  baseUrl,
  inputPrice,
  outputPrice,
  ...options
}: Options): (() => Promise<Recipe>) | null {
  if ((provider === undefined) === (recipe === undefined))
    throw new FilmroomError("invalid", "Give either --provider or --recipe.");
  if (recipe !== undefined) return () => getRecipe({ name: recipe });
  if (provider === "offline") return null;
  const model = options.model ?? (provider === "anthropic" ? DEFAULT_ANTHROPIC_MODEL : undefined);
  if (!model) throw new FilmroomError("invalid", "--provider openai needs --model.");
  if ((inputPrice === undefined) !== (outputPrice === undefined))
    throw new FilmroomError("invalid", "Give both --input-price and --output-price, or neither.");
  const price = inputPrice === undefined ? undefined : { input: inputPrice, output: outputPrice };
  const parsed = parseInput(newRecipeSchema, {
    name: `${model} by command`.slice(-200),
    settings: { provider, model, baseUrl, price },
  });
  return () => saveRecipe(parsed);
}

function describeOutcomes({ passed, repaired, failing, unanswered }: RepairOutcomes, jobId: string): string {
  const where = failing > 0 ? ` The page /jobs/${jobId} links to those that still fail.` : "";
  return `Passed at once: ${passed}. Repaired: ${repaired}. Still fail: ${failing}. No answer from the judge: ${unanswered}.${where}`;
}

async function rewriteAndReport(request: RewriteRequest): Promise<void> {
  const jobId = await startRewrite(request, "command");
  await runHere(jobId, request.recipeId ? "Rewriting" : "Drafting by rule");
  const [job, { rewritten, failed, waiting }, { turns }, outcomes] = await Promise.all([
    getJob(jobId),
    countTasks(jobId),
    countTurns(request.selection),
    countOutcomes(jobId),
  ]);

  for (const failure of await listFailures(jobId))
    warn(`${plural(failure.turns, "turn")} failed: ${failure.error}`);
  const budgetReached = job.outcome === "cost-cap";
  if (job.status !== "done") warn(`Stopped early${job.error ? `: ${job.error}` : "."}`);
  else if (budgetReached)
    warn(
      "Stopped, since one more call could at its most have passed the cap. Run it again, or raise the cap on the Jobs page.",
    );
  else if (job.total === 0 && turns > 0)
    warn("No turn was waiting for a rewrite. `--regenerate` chooses which turns get a new version.");

  const result = { rewritten, failed, skipped: turns - rewritten - failed, cost: job.cost };
  const made = plural(rewritten, request.recipeId ? "rewrite" : "rule-based draft");
  const ending = budgetReached ? "Stopped at the cost cap" : "Stopped early";
  print(
    { ...result, ...(outcomes && { outcomes }), ...(waiting > 0 && { left: waiting, budgetReached }) },
    () =>
      [
        ...(waiting > 0 ? [`${ending}, with ${plural(waiting, "turn")} left.`] : []),
        `Wrote ${made}. ${failed} failed, ${result.skipped - waiting} skipped, $${result.cost.toFixed(2)} spent.`,
        ...(outcomes ? [describeOutcomes(outcomes, jobId)] : []),
      ].join(" "),
  );
  if (failed > 0 || job.status !== "done") process.exitCode = 1;
  if (job.status === "done") await indexHere();
}
