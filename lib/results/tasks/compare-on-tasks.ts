import { datasetLabel } from "../../datasets/dataset-label";
import type { Dataset } from "../../datasets/read-datasets";
import { FilmroomError } from "../../platform/errors";
import { formatCount, plural } from "../../platform/text/plural";
import { CHEATING_RISKS, RISKS, type Risk } from "../../trajectory/model/behavior";
import { taskTitle } from "../../trajectory/model/titles";
import { requireKnownNames } from "../../trajectory/selection/known-names";
import { formatTerm, parseQuery, termFor } from "../../trajectory/selection/query";
import {
  CELLS,
  type Attempts,
  type Comparison,
  type ComparisonRequest,
  type Measures,
  type Pair,
} from "./comparison";
import { readingOf } from "./describe-comparison";
import { cellOf, faultOf, isResolved, pairRuns, resultOf, type PairedTask } from "./pair-runs";
import { findSide, loadRuns, modelsOf, type Run, type Side } from "./sides";
import { datasetsOf, tasksIn } from "./training-data";

/** Filters on how a run went, which choose the result along with the runs. */
const BIASING_FIELDS =
  "outcome risk turns tokens cost quality weight exit-status checking patch-lines failed-commands".split(" ");

/** From the first model's side. Held-out and excluded runs count. */
export async function compareOnTasks(request: ComparisonRequest): Promise<Comparison> {
  const { where } = request;
  await requireKnownNames({ where });
  const sides = { first: await findSide(request.first), second: await findSide(request.second) };
  const runs = { first: await loadRuns(sides.first, where), second: await loadRuns(sides.second, where) };
  requireDistinct(runs.first, runs.second);

  const models = modelsOf([...runs.first, ...runs.second]);
  const datasets = await datasetsOf(models, request);
  const seen = await tasksIn(datasets);
  const inDataset = ({ key, first, second }: PairedTask): Pair["inDataset"] => {
    if (seen.tasks.has(key)) return "task";
    const isSeen = ({ repository }: Run): boolean => seen.repositories.has(repository?.toLowerCase() ?? "");
    return first.some(isSeen) || second.some(isSeen) ? "repository" : null;
  };

  const { paired, unpaired } = pairRuns(runs);
  const newTasks = paired.filter((task) => inDataset(task) !== "task");
  const newRepositories = paired.filter((task) => !inDataset(task));
  const withUnscored = pairRuns(runs, ["harness-error", "no-outcome"]).paired.filter(
    (task) => inDataset(task) !== "task",
  );
  const measures = (side: "first" | "second"): Measures => ({
    name: sides[side].name,
    models: modelsOf(runs[side]),
    ...measuresOf(paired.flatMap((task) => task[side])),
  });
  const comparison = {
    ...resultOf(paired),
    first: measures("first"),
    second: measures("second"),
    datasets: datasets.map(({ id, name, version }) => ({ id, name, version })),
    withoutSeenTasks: newTasks.length < paired.length ? resultOf(newTasks) : null,
    withoutSeenRepositories: newRepositories.length < newTasks.length ? resultOf(newRepositories) : null,
    withUnscoredAsFailed:
      newTasks.length > 0 && countRuns(withUnscored) > countRuns(newTasks) ? resultOf(withUnscored) : null,
    unpaired,
    pairs: paired
      .map((task) => pairOf(task, inDataset(task)))
      .sort((a, b) => CELLS.indexOf(a.cell) - CELLS.indexOf(b.cell) || (a.task < b.task ? -1 : 1)),
  };
  const warnings = [
    ...leakWarnings(comparison.pairs, datasets),
    ...sideWarnings(sides.first, runs.first, models),
    ...sideWarnings(sides.second, runs.second, models),
    ...parseQuery(where ?? "")
      .filter(({ field }) => BIASING_FIELDS.includes(field))
      .map((term) => `${formatTerm(term)} chooses runs by how they went, which can favour either model.`),
  ];
  return { ...comparison, reading: readingOf(comparison), warnings };
}

function requireDistinct(first: Run[], second: Run[]): void {
  const [fewer, more] = first.length < second.length ? [first, second] : [second, first];
  const ids = new Set(more.map(({ id }) => id));
  if (fewer.length > 0 && fewer.every(({ id }) => ids.has(id)))
    throw new FilmroomError(
      "invalid",
      "All the runs of one side are on the other too. To compare two evaluations of one model, give each side as a query, such as collection:after and collection:before.",
    );
}

const countRuns = (paired: PairedTask[]): number =>
  paired.reduce((total, { first, second }) => total + first.length + second.length, 0);

const has = (run: Run, ...risks: Risk[]): boolean => risks.some((risk) => run.counts[risk]);

/** What failed runs cost is part of the price of a resolved task. */
function measuresOf(runs: Run[]): Omit<Measures, "name" | "models"> {
  const total = (of: (run: Run) => number | null | undefined): number =>
    runs.reduce((sum, run) => sum + (of(run) ?? 0), 0);
  const [resolved, turns] = [runs.filter(isResolved), total((run) => run.turns)];
  const isPriced = resolved.length > 0 && runs.every(({ cost }) => cost !== null);
  return {
    runs: runs.length,
    resolved: resolved.length,
    costPerResolved: isPriced ? total(({ cost }) => cost) / resolved.length : null,
    turnsPerResolved: resolved.length > 0 ? turns / resolved.length : null,
    turns,
    replies: turns + total(({ droppedReplies }) => droppedReplies),
    refusedReplies: total(({ counts }) => counts["refused-reply"]),
    loops: runs.filter((run) => has(run, "loop")).length,
    uncheckedSubmits: runs.filter((run) => has(run, "unchecked-submit")).length,
    suspect: resolved.filter((run) => has(run, ...CHEATING_RISKS)).length,
  };
}

function pairOf(paired: PairedTask, inDataset: Pair["inDataset"]): Pair {
  const { key, first, second } = paired;
  const [cell, task] = [cellOf(paired), first[0]?.task ?? key];
  return {
    task,
    title: taskTitle({ task, headline: first[0]?.headline ?? null }),
    cell,
    heldOut: [...first, ...second].some(({ heldOut }) => heldOut),
    inDataset,
    first: attemptsOf(first, cell !== "regressed"),
    second: attemptsOf(second, cell !== "gained"),
  };
}

function attemptsOf(runs: Run[], showsResolved: boolean): Attempts {
  const shown = runs.reduce((best, run) => (isResolved(best) === showsResolved ? best : run));
  return {
    runs: runs.length,
    resolved: runs.filter(isResolved).length,
    id: shown.id,
    turns: shown.turns,
    cost: shown.cost,
    risks: RISKS.filter((risk) => has(shown, risk)),
  };
}

function leakWarnings(pairs: Pair[], datasets: Dataset[]): string[] {
  const names = datasets.map((dataset) => `"${datasetLabel(dataset)}"`).join(" or ");
  const count = (kind: Pair["inDataset"]): number =>
    pairs.filter(({ inDataset }) => inDataset === kind).length;
  const [tasks, related] = [count("task"), count("repository")];
  const ofAll = (some: number): string =>
    `${formatCount(some)} of ${plural(pairs.length, "paired task")} ${some === 1 ? "is" : "are"}`;
  return [
    tasks > 0 && `${ofAll(tasks)} in the dataset ${names}, so the model trained on it has seen a solution.`,
    related > 0 &&
      `${ofAll(related)} new, but from a repository in the dataset ${names}, which may help there and nowhere else.`,
  ].filter((warning) => warning !== false);
}

function sideWarnings({ name, lookalikes }: Side, runs: Run[], compared: string[]): string[] {
  const models = modelsOf(runs);
  const missed = lookalikes.filter((model) => !compared.includes(model));
  // A harness that writes a report for each task writes none for an empty patch.
  const givenUp = runs.filter(
    (run) => faultOf(run) === "no-outcome" && has(run, "unfinished", "empty-patch"),
  );
  return [
    runs.length === 0 && `No run of ${name} matches.`,
    models.length > 1 && `${name} counts the runs of ${models.join(" and ")} as one model’s.`,
    missed.length > 0 &&
      `Runs of ${missed.join(" and ")} are not counted. If that is the same model, give ${formatTerm(termFor("model", ...models, ...missed))} as its name.`,
    givenUp.length > 0 &&
      `${name} has ${plural(givenUp.length, "run")} with no outcome that stopped early or left no patch. Leaving those out flatters it.`,
  ].filter((warning) => warning !== false);
}
