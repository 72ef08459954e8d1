import { CATEGORIES, CATEGORY_NAMES, RISK_NAMES, RISKS, TAGS } from "../trajectory/model/behavior";
import type { Outcome } from "../trajectory/model/status";
import { labelOf, type Labels, type LabelValue } from "../trajectory/model/trajectory-row";
import { CHECKING_NAMES } from "../trajectory/selection/filter-names";
import { comparing, formatTerm, LABEL_PREFIX, termFor, type Term } from "../trajectory/selection/query";
import type { Selection } from "../trajectory/selection/selection";

/** What the figures need of one trajectory. */
export interface Measured {
  position: number;
  group: string | null;
  round: number | null;
  outcome: Outcome | null;
  quality: number;
  commandCount: number;
  editCount: number;
  checkedEditCount: number;
  labels: Labels;
  /** Without the risks that were cleared. */
  behaviorCounts: Partial<Record<string, number>>;
}

/** Its value is `sum / size`, and `size` is the sample that it rests on. */
export interface Cell {
  sum: number;
  size: number;
}

export interface Figure {
  title: string;
  note: string;
  /** A share is shown as bars, and a mean as a line. */
  kind: "share" | "mean";
  /** A row that is 0 in every group is only named. */
  foldsZeros?: boolean;
  /** A cell for each group. `terms` narrow a group to what a share counts, or to the sample of a mean. */
  rows: { label: string; terms: Term[]; cells: Cell[] }[];
}

const total = (runs: Measured[], of: (run: Measured) => number): number =>
  runs.reduce((sum, run) => sum + of(run), 0);
const marks = (runs: Measured[], mark: string): number =>
  total(runs, ({ behaviorCounts }) => behaviorCounts[mark] ?? 0);
const shareOf = (runs: Measured[], counts: (run: Measured) => unknown): Cell => ({
  sum: runs.filter(counts).length,
  size: runs.length,
});

// Only an agent that reads a game's logs has these, so their absence says nothing about any other.
const GAME_TERMS = ["category:A", "category:B", "category:C", "tag:read-logs"];

const QUALITY_BANDS = [0, 0.2, 0.4, 0.6, 0.8];
const [MAX_LABELS, MAX_LABEL_ROWS] = [12, 8];

function checkingOf({ editCount, checkedEditCount }: Measured): Selection["checking"] {
  if (editCount === 0) return "no-edits";
  return checkedEditCount === editCount ? "all" : "not-all";
}

export function buildFigures(groups: Measured[][]): Figure[] {
  const row = (label: string, terms: Term[], cell: (runs: Measured[]) => Cell) => ({
    label,
    terms,
    cells: groups.map(cell),
  });
  const rounds = [...new Set(groups.flat().flatMap(({ round }) => round ?? []))].sort((a, b) => a - b);
  const tagTotals = new Map(
    groups.map((runs) => [runs, TAGS.reduce((sum, tag) => sum + marks(runs, tag), 0)]),
  );
  return [
    {
      title: "Risks",
      note: "The share of trajectories with each, at least once.",
      kind: "share",
      foldsZeros: true,
      rows: RISKS.map((risk) =>
        row(RISK_NAMES[risk], [termFor("risk", risk)], (runs) =>
          shareOf(runs, (run) => run.behaviorCounts[risk]),
        ),
      ),
    },
    {
      title: "Tag mix",
      note: "As a share of all tags. One command can have several.",
      kind: "share",
      foldsZeros: true,
      rows: TAGS.map((tag) =>
        row(tag, [termFor("tag", tag)], (runs) => ({
          sum: marks(runs, tag),
          size: tagTotals.get(runs) ?? 0,
        })),
      ),
    },
    {
      title: "Quality",
      note: "The share of trajectories in each band.",
      kind: "share",
      rows: QUALITY_BANDS.map((qualityFrom, band) => {
        const qualityBelow = QUALITY_BANDS[band + 1];
        const inBand = ({ quality }: Measured): boolean =>
          quality >= qualityFrom && quality < (qualityBelow ?? Infinity);
        return row(
          qualityBelow ? `${qualityFrom} to under ${qualityBelow}` : `${qualityFrom} to 1`,
          between("quality", qualityFrom, qualityBelow),
          (runs) => shareOf(runs, inBand),
        );
      }),
    },
    {
      title: "Checking against success",
      note: "Resolved or won, of trajectories with an outcome. This shows association, and not cause.",
      kind: "share",
      rows: (Object.keys(CHECKING_NAMES) as (keyof typeof CHECKING_NAMES)[]).map((checking) =>
        row(
          CHECKING_NAMES[checking],
          [termFor("checking", checking), termFor("outcome", "won", "resolved")],
          (runs) =>
            shareOf(
              runs.filter((run) => run.outcome && checkingOf(run) === checking),
              ({ outcome }) => outcome === "won" || outcome === "resolved",
            ),
        ),
      ),
    },
    {
      title: "Diagnostic categories",
      note: "As a share of all commands.",
      kind: "share",
      foldsZeros: true,
      rows: CATEGORIES.map((category) =>
        row(`${category} ${CATEGORY_NAMES[category]}`, [termFor("category", category)], (runs) => ({
          sum: marks(runs, category),
          size: total(runs, (run) => run.commandCount),
        })),
      ),
    },
    {
      title: "Quality over rounds",
      note: "The mean quality of tournament trajectories.",
      kind: "mean",
      rows: rounds.map((round) =>
        row(`Round ${round}`, [comparing("round", `${round}`)], (all) => {
          const runs = all.filter((run) => run.round === round);
          return { sum: total(runs, (run) => run.quality), size: runs.length };
        }),
      ),
    },
    ...labelFigures(groups),
  ];
}

/** Leaves out the figures and rows that say nothing about these trajectories. */
export function applicable(figures: Figure[]): Figure[] {
  const applies = ({ terms, cells }: Figure["rows"][number]): boolean =>
    cells.some(({ sum }) => sum > 0) || !terms.some((term) => GAME_TERMS.includes(formatTerm(term)));
  return figures
    .map((figure) => ({ ...figure, rows: figure.rows.filter(applies) }))
    .filter(({ rows }) => rows.length > 1 && rows.some(({ cells }) => cells.some(({ size }) => size > 0)));
}

const between = (field: string, from: number, below: number | undefined): Term[] => [
  comparing(field, `>=${from}`),
  ...(below === undefined ? [] : [comparing(field, `<${below}`)]),
];

/** The distinct texts, commonest first. */
function commonest(texts: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort(([a, m], [b, n]) => n - m || a.localeCompare(b)).map(([text]) => text);
}

function labelFigures(groups: Measured[][]): Figure[] {
  const runs = groups.flat();
  const names = commonest(runs.flatMap(({ labels }) => Object.keys(labels)));
  // A label with one value is 100% wherever it is, which compares nothing.
  const varies = (name: string): boolean => new Set(runs.flatMap((run) => labelOf(run, name) ?? [])).size > 1;
  return names
    .filter(varies)
    .slice(0, MAX_LABELS)
    .map((name) => {
      const field = LABEL_PREFIX + name;
      const valuesIn = (some: Measured[]) => some.flatMap((run) => labelOf(run, name) ?? []);
      const [values, grouped] = [valuesIn(runs), groups.map(valuesIn)];
      const row = (label: string, terms: Term[], counts: (value: LabelValue) => boolean) => ({
        label,
        terms,
        cells: grouped.map((own) => ({ sum: own.filter(counts).length, size: own.length })),
      });
      const texts = commonest(values.map(String));
      const numbers = values.filter((value) => typeof value === "number");
      const isBanded = texts.length > MAX_LABEL_ROWS && numbers.length > values.length / 2;
      const rows = isBanded
        ? bandsOf(numbers).map((from, at, starts) => {
            const below = starts[at + 1];
            return row(
              below === undefined ? `${from} and over` : `${from} to under ${below}`,
              between(field, from, below),
              (value) => typeof value === "number" && value >= from && value < (below ?? Infinity),
            );
          })
        : texts
            .slice(0, MAX_LABEL_ROWS)
            .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
            .map((text) => row(text, [termFor(field, text)], (value) => String(value) === text));
      const cut =
        !isBanded && texts.length > MAX_LABEL_ROWS
          ? ` The ${MAX_LABEL_ROWS} commonest of ${texts.length} values.`
          : "";
      return {
        title: `Label: ${name}`,
        note: `As a share of the trajectories that have it.${cut}`,
        kind: "share",
        rows,
      };
    });
}

/** Where each of about five bands starts. They are equally wide, and start at round numbers. */
function bandsOf(numbers: number[]): number[] {
  const [least, most] = [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
  const rough = (most - least) / 6 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const width = power * ([1, 2, 5].find((step) => step * power >= rough) ?? 10);
  const first = Math.floor(least / width);
  const starts = Array.from({ length: 8 }, (_, at) => Number(((first + at) * width).toPrecision(12)));
  return [
    ...new Set([
      Math.min(least, starts[0] ?? least),
      ...starts.filter((start) => start > least && start <= most),
    ]),
  ];
}
