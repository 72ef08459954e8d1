import { z } from "zod";
import { buildFigures, type Figure, type Measured } from "../../behavior/report-figures";
import { getDataset } from "../../datasets/read-datasets";
import { db } from "../../platform/db/client";
import { formatCount } from "../../platform/text/plural";
import { shareOf } from "../../stats/binomial";
import type { TrainingRun } from "../../training/read-runs";
import { formatCounts, formatP, formatShare, interpretMatchup } from "./describe-results";
import { lineageOf, runsByModel, type Lineage } from "./lineage";
import { matchupOf, meetings } from "./matchup";
import { loadMerges, modelNameSchema } from "./model-names";
import { listTournaments } from "./read-tournaments";
import { invalidShare, modelsIn } from "./standings";
import { COUNTING_LABELS, COUNTINGS, modelName, type Tournament } from "./tournament";

export const ROLES = ["student", "base", "teacher"] as const;
export const sidesSchema = z.object({
  student: modelNameSchema,
  base: modelNameSchema.optional(),
  teacher: modelNameSchema.optional(),
});
export type Sides = z.infer<typeof sidesSchema>;

/** A table of text, so that the page and both downloads say the same. */
export interface Section {
  title: string;
  note: string;
  headings: string[];
  rows: string[][];
  /** The last column is sentences, which a page puts under their row. */
  endsInProse?: boolean;
}

export interface Comparison {
  sides: Sides;
  lineage: Lineage | null;
  sections: Section[];
}

type MeasuredTrajectory = Measured & { turnCount: number; droppedReplyCount: number };

/** A missing base or teacher is taken from the student's training run, if it has one. */
export async function compareModels(given: Sides): Promise<Comparison> {
  const [tournaments, merged, runs] = await Promise.all([listTournaments(), loadMerges(), runsByModel()]);
  const resolve = (name: string): string => merged.get(name) ?? name;
  const student = resolve(given.student);
  const known = await originsOf(runs.get(student));
  const [base, teacher] = [given.base ?? known.base, given.teacher ?? known.teacher].map(
    (name) => name && resolve(name),
  );
  const sides = { student, base, teacher };
  const columns = ROLES.flatMap((role) => (sides[role] ? { role, model: sides[role] } : []));
  const models = columns.map(({ model }) => model);
  const headings = ["Measure", ...columns.map(({ role, model }) => `${model} (${role})`)];
  const played = await trajectoriesOf(models, tournaments, resolve);
  // A score table brings no trajectories.
  const figures = played.flat().length > 0 ? buildFigures(played) : [];
  const figureRows = (title: string, format: (sum: number, size: number) => string): string[][] =>
    rowsOf(
      figures.find((figure) => figure.title === title),
      format,
    );
  const total = (runs: MeasuredTrajectory[], of: (run: MeasuredTrajectory) => number | undefined): number =>
    runs.reduce((sum, run) => sum + (of(run) ?? 0), 0);

  const lineage = await lineageOf(student, tournaments);
  const unseen = tournaments.filter(({ id }) => !lineage?.leaked.some((leaked) => leaked.id === id));

  const sections: Section[] = [
    resultsSection("Results", models, tournaments),
    ...(unseen.length < tournaments.length
      ? [resultsSection("Without the tournaments in its dataset", models, unseen)]
      : []),
    {
      title: "Submissions and replies",
      note: "A score table records an invalid submission only where its notes say so.",
      headings,
      rows: [
        ["Trajectories", ...played.map((runs) => formatCount(runs.length))],
        [
          "Invalid submissions, of rounds",
          ...models
            .map((model) => invalidShare(tournaments, model))
            .map(({ count, of }) => withInterval(count, of)),
        ],
        [
          "Refused replies, of all replies",
          ...played.map((runs) =>
            plainShare(
              total(runs, (run) => run.behaviorCounts["refused-reply"]),
              total(runs, (run) => run.turnCount + run.droppedReplyCount),
            ),
          ),
        ],
      ],
    },
    {
      title: "Diagnostic categories",
      note: "As a share of all commands.",
      headings,
      rows: figureRows("Diagnostic categories", plainShare),
    },
    {
      title: "Risky edits and failures",
      note: "Trajectories with each, and the 95% interval.",
      headings,
      rows: figureRows("Risks", withInterval),
    },
  ];
  return { sides, lineage, sections: sections.filter(({ rows }) => rows.length > 0) };
}

/** Every model that played, or that has trajectories. */
export async function listModels(): Promise<string[]> {
  const [tournaments, merged, recorded] = await Promise.all([
    listTournaments(),
    loadMerges(),
    db().trajectory.groupBy({ by: ["model"], where: { tournamentId: null } }),
  ]);
  const others = recorded
    .flatMap(({ model }) => (model ? modelName(model) : []))
    .map((name) => merged.get(name) ?? name);
  return [...new Set([...modelsIn(tournaments), ...others.sort()])];
}

async function originsOf(run: TrainingRun | undefined): Promise<Partial<Sides>> {
  if (!run) return {};
  const teachers = (await getDataset({ id: run.dataset.id })).manifest?.teachers.map(modelName) ?? [];
  return {
    base: modelName(run.settings.model),
    teacher: new Set(teachers).size === 1 ? teachers[0] : undefined,
  };
}

function resultsSection(title: string, models: string[], tournaments: Tournament[]): Section {
  const pairs = models.flatMap((one, at) => models.slice(at + 1).map((other) => [one, other] as const));
  const rows = pairs.flatMap(([one, other]) => {
    const pair = `${one} against ${other}`;
    if (meetings(tournaments, one, other, "all").length === 0)
      return [[pair, "", "", "", "", "", whyUnmet([one, other], tournaments)]];
    return COUNTINGS.map((counting) => {
      const met = meetings(tournaments, one, other, counting);
      const matchup = matchupOf(met);
      const p =
        met.length > 1
          ? `${formatP(matchup.tournaments.p)} on tournaments`
          : `${formatP(matchup.rounds.p)} on rounds`;
      return [
        pair,
        COUNTING_LABELS[counting],
        formatCounts(matchup.tournaments),
        formatCounts(matchup.rounds),
        formatShare(matchup.rounds.rate),
        p,
        interpretMatchup(matchup, one, other),
      ];
    });
  });
  return {
    title,
    note: "Wins, losses and ties, from the first model's side.",
    headings: ["Pair", "Counted", "Tournaments", "Rounds", "Non-tie win rate (95%)", "p", "Reading"],
    rows,
    endsInProse: true,
  };
}

function whyUnmet(models: string[], tournaments: Tournament[]): string {
  const apart = tournaments
    .flatMap(({ players }) => players)
    .find(({ sharedLabel, model }) => sharedLabel && models.includes(sharedLabel) && !models.includes(model));
  return apart
    ? `${apart.sharedLabel} is rated apart in each experiment. Choose one, such as ${apart.model}, or make it one model under Standings.`
    : "They have not met in a finished tournament.";
}

/** In a tournament, a trajectory belongs to its player's model. Otherwise it belongs to the model that it records. */
async function trajectoriesOf(
  models: string[],
  tournaments: Tournament[],
  resolve: (name: string) => string,
): Promise<MeasuredTrajectory[][]> {
  const seats = new Map(
    tournaments.flatMap(({ id, players }) => players.map(({ name, model }) => [`${id} ${name}`, model])),
  );
  const all = await db().$queryRaw<(MeasuredTrajectory & { group: string; seat: string | null })[]>`
    SELECT position, coalesce(model, player, '') AS "group", "tournamentId" || ' ' || player AS seat, round, outcome, quality,
      labels, "turnCount", "droppedReplyCount", "commandCount", "editCount", "checkedEditCount",
      "behaviorCounts" - "clearedRisks" AS "behaviorCounts" FROM "Trajectory"`;
  const modelOf = ({ seat, group }: (typeof all)[number]): string =>
    seats.get(seat ?? "") ?? resolve(modelName(group));
  return models.map((model) => all.filter((run) => modelOf(run) === model));
}

function rowsOf(figure: Figure | undefined, format: (sum: number, size: number) => string): string[][] {
  return (
    figure?.rows.map(({ label, cells }) => [label, ...cells.map(({ sum, size }) => format(sum, size))]) ?? []
  );
}

const plainShare = (count: number, of: number): string =>
  of === 0 ? "no data" : `${((100 * count) / of).toFixed(1)}%, ${formatCount(count)} of ${formatCount(of)}`;

const withInterval = (count: number, of: number): string =>
  of === 0 ? "no data" : `${formatShare(shareOf(count, of))}, ${formatCount(count)} of ${formatCount(of)}`;
