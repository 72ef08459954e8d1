import type { Command } from "commander";
import { funnelRows, type ChangedCollection } from "@/lib/curation/collections/funnel";
import { FilmroomError, parseInput } from "@/lib/platform/errors";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { compareOnTasks } from "@/lib/results/tasks/compare-on-tasks";
import {
  comparisonRequestSchema,
  nextRoundRequestSchema,
  REASON_NAMES,
  type Comparison,
} from "@/lib/results/tasks/comparison";
import { measureRows, RESULT_HEADINGS, resultRows } from "@/lib/results/tasks/describe-comparison";
import { makeNextRound } from "@/lib/results/tasks/next-round";
import { ordinal, whereOption } from "../options";
import { print, table, warn } from "../output";
import { withQuery } from "../run";

const MAX_LISTED_REGRESSIONS = 20;

interface Options {
  nextCollection?: string;
  teacher?: string;
}

export function compare(program: Command): void {
  program
    .command("compare")
    .description("pair two models on the tasks that both tried, from the first one's side")
    .argument("<model>", "the student: a model's name, or a query such as collection:after")
    .argument("<other>", "what to compare it with, such as its base")
    .addOption(whereOption())
    .option("--dataset <name>", "what the student was trained on, if that was done elsewhere")
    .option("--dataset-version <n>", "by default, the latest", ordinal)
    .option(
      "--next-collection <name>",
      "collect a teacher's runs on the training tasks that the student failed",
    )
    .option("--teacher <model>", "whose runs to collect; by default, the teachers of the student's dataset")
    .action((first: string, second: string, { nextCollection: name, teacher, ...options }: Options) => {
      if (teacher !== undefined && name === undefined)
        throw new FilmroomError("invalid", "--teacher needs --next-collection.");
      const request = parseInput(comparisonRequestSchema, { ...options, first, second });
      const next = name !== undefined && parseInput(nextRoundRequestSchema, { ...request, name, teacher });
      return withQuery(request.where, async () => {
        const comparison = await compareOnTasks(request);
        const collection = next ? await makeNextRound(next) : undefined;
        for (const warning of comparison.warnings) warn(`Warning: ${warning}`);
        print({ ...comparison, collection }, () =>
          [...describe(comparison), ...(collection ? describeCollection(collection) : [])].join("\n\n"),
        );
      });
    });
}

function describe(comparison: Comparison): string[] {
  const { reading, tasks, both, gained, regressed, neither, first, second, unpaired, pairs } = comparison;
  const leftOut = unpaired.map(({ side, reason, runs }) => [
    REASON_NAMES[reason],
    formatCount(runs),
    comparison[side].name,
  ]);
  const regressions = pairs
    .slice(0, Math.min(regressed, MAX_LISTED_REGRESSIONS))
    .map((pair) => [pair.title, pair.first.id, pair.second.id]);
  const unlisted = regressed - regressions.length;
  return [
    reading,
    tasks > 0 &&
      table([
        ["BOTH", "GAINED", "REGRESSED", "NEITHER"],
        [both, gained, regressed, neither].map(formatCount),
      ]),
    tasks > 0 && table([RESULT_HEADINGS.map((heading) => heading.toUpperCase()), ...resultRows(comparison)]),
    tasks > 0 && table([["", first.name, second.name], ...measureRows(comparison)]),
    regressed > 0 && table([["REGRESSED", first.name, second.name], ...regressions]),
    unlisted > 0 && `--json lists the other ${formatCount(unlisted)}.`,
    leftOut.length > 0 && table([["LEFT UNPAIRED", "RUNS", "OF"], ...leftOut]),
  ].filter((part) => part !== false);
}

function describeCollection({ name, trajectories, parts }: ChangedCollection): string[] {
  return [
    ...parts.map(({ funnel }) => table([["", "Dropped", "Left"], ...funnelRows(funnel)])),
    `"${name}" has ${plural(trajectories, "trajectory")}.`,
  ];
}
