import type { Command } from "commander";
import { askRequestSchema, type Answer, type QuestionSummary } from "@/lib/curation/questions/question";
import { summarizeQuestion } from "@/lib/curation/questions/read-answers";
import { askJob, startAsk } from "@/lib/curation/questions/start-ask";
import { parseInput } from "@/lib/platform/errors";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { getRecipe } from "@/lib/recipes/recipes";
import { getJob } from "@/lib/workflows/jobs";
import { collectionOption, number, ordinal, teacherOption, whereOption } from "../options";
import { print } from "../output";
import { runHere, withQuery } from "../run";

interface Options {
  recipe: string;
  collection?: string;
  teacher?: string;
  where?: string;
}

export function ask(program: Command): void {
  program
    .command("ask")
    .description("have a model answer a question about each trajectory with yes, no or unsure")
    .argument("<name>", "the label that the answers become")
    .requiredOption("--question <text>", "one that yes or no can answer")
    .requiredOption("--recipe <name>", "its model and price are used, and not its instructions")
    .addOption(collectionOption())
    .addOption(teacherOption())
    .addOption(whereOption())
    .option("--limit <n>", "at most this many more trajectories; try 20 first", ordinal)
    .option("--max-cost <usd>", "stop before spending more", number)
    .option("--concurrency <n>", "calls at once", ordinal)
    .option("--batch", "use the provider's batch API: half price, and replies can take a day")
    .action((name: string, { recipe, collection, teacher, where, ...options }: Options) => {
      const request = parseInput(askRequestSchema.omit({ recipeId: true }), {
        ...options,
        name,
        selection: { collection, teacher, where },
      });
      return withQuery(where, async () => {
        const recipeId = (await getRecipe({ name: recipe })).id;
        const jobId = await startAsk({ ...request, recipeId }, "command");
        await runHere(jobId, "Asking");
        const { budgetReached, unlabelled } = await jobResult(askJob, jobId);
        const [{ done, failed, cost }, summary] = await Promise.all([
          getJob(jobId),
          summarizeQuestion(jobId),
        ]);
        print({ answered: done, failed, cost, budgetReached, unlabelled, ...summary }, () =>
          [
            ...summary.answers.map(describeAnswer),
            `Got ${plural(done, "answer")} for $${cost.toFixed(2)}.`,
            ...describeSummary(request.name, summary),
            unlabelled > 0 && `Removed ${plural(unlabelled, "label")} that answered a different question.`,
            budgetReached && "It stopped at the cost cap.",
          ]
            .filter(Boolean)
            .join("\n"),
        );
        if (failed > 0) process.exitCode = 1;
      });
    });
}

const describeAnswer = ({ answer, trajectoryId, trajectoryTitle, turn, reason, shortened }: Answer): string =>
  `${answer.padEnd(6)}  ${trajectoryId}  ${trajectoryTitle}, turn ${turn}${shortened ? " (shortened)" : ""}\n        ${reason}`;

function describeSummary(name: string, summary: QuestionSummary): (string | false)[] {
  const { labels, labelledByOthers, remaining, remainingCost, failures } = summary;
  const counts = Object.entries(labels).map(([value, count]) => `${formatCount(count)} ${value}`);
  const price = remainingCost === null ? "" : `, for about $${remainingCost.toFixed(2)}`;
  return [
    `label.${name} in this selection: ${counts.join(", ")}.`,
    labelledByOthers > 0 && `Not asked, since the label was set by hand or from a file: ${labelledByOthers}.`,
    ...failures.map(({ error, trajectories }) => `${plural(trajectories, "trajectory")} failed: ${error}`),
    remaining > 0 && `${plural(remaining, "trajectory")} left to ask about${price}.`,
  ];
}
