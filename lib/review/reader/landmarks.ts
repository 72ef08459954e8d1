// The turns that a reader looks for first: edits, failures, risks, loops and the last test run.
import { z } from "zod";
import { db, sql } from "../../platform/db/client";
import { noSuchTrajectory } from "../../trajectory/list-trajectories";
import { RISKS, type Risk, type RunRisk } from "../../trajectory/model/behavior";
import type { TestResult } from "../display/test-result";
import { loadResults, type TurnRange } from "./turn-results";

export const stopKindSchema = z.enum(["edit", "failure", "risk"]);
export type StopKind = z.infer<typeof stopKindSchema>;

export interface RiskSummary extends RunRisk {
  /** `turns` holds only the first of them. */
  turnCount: number;
}

interface TestRun {
  turnIndex: number;
  tests: TestResult;
}

/** Of bounded size, however long the run. */
export interface Landmarks {
  stops: Record<StopKind, { count: number; first: number | null }>;
  /** Runs of turns that only repeat earlier ones, in order. */
  loops: TurnRange[];
  risks: RiskSummary[];
  editedFiles: { count: number; first: string[] };
  lastTestRun: (TestRun & { isBeforeEdit: boolean }) | null;
}

const MAX_LOOPS = 200;
const MAX_TURNS_PER_RISK = 20;
const MAX_FILES_NAMED = 3;

export async function loadLandmarks(trajectoryId: string): Promise<Landmarks> {
  const [marked, { failures, lastTestRun }, risks, editedFiles] = await Promise.all([
    loadMarkedTurns(trajectoryId),
    scanResults(trajectoryId),
    summarizeRisks(trajectoryId),
    summarizeEditedFiles(trajectoryId),
  ]);
  const { edit, failure, risk } = stopsAmong(marked, failures);
  const lastEdit = [...marked].findLast(([, { isEdit }]) => isEdit)?.[0] ?? 0;
  const tally = (turns: number[]) => ({ count: turns.length, first: turns[0] ?? null });
  return {
    stops: { edit: tally(edit), failure: tally(failure), risk: tally(risk) },
    loops: longestLoops(marked),
    lastTestRun: lastTestRun && { ...lastTestRun, isBeforeEdit: lastEdit > lastTestRun.turnIndex },
    ...{ risks, editedFiles },
  };
}

/** The nearest turn of a kind after `turn`, or before it. */
export async function findStop(
  trajectoryId: string,
  { kind, turn, direction }: { kind: StopKind; turn: number; direction: "next" | "previous" },
): Promise<number | null> {
  const [marked, { failures }] = await Promise.all([
    loadMarkedTurns(trajectoryId),
    scanResults(trajectoryId),
  ]);
  const stops = stopsAmong(marked, failures)[kind];
  const found =
    direction === "next" ? stops.find((stop) => stop > turn) : stops.findLast((stop) => stop < turn);
  return found ?? null;
}

/** By number and in order, the turns that made an edit or have a risk that nobody has cleared. */
type MarkedTurns = Map<number, { isEdit: boolean; risks: Risk[] }>;

async function loadMarkedTurns(trajectoryId: string): Promise<MarkedTurns> {
  const rows = await db().$queryRaw<{ turnIndex: number; isEdit: boolean; risks: Risk[] }[]>`
    SELECT b."turnIndex", 'edit' = ANY(b.tags) AS "isEdit",
      array(SELECT risk FROM unnest(b.risks) risk WHERE NOT risk = ANY(t."clearedRisks")) AS risks
    FROM "TurnBehavior" b JOIN "Trajectory" t ON t.id = b."trajectoryId"
    WHERE t.id = ${trajectoryId} AND ('edit' = ANY(b.tags) OR NOT b.risks <@ t."clearedRisks") ORDER BY 1`;
  return new Map(rows.map(({ turnIndex, ...turn }) => [turnIndex, turn]));
}

/** A loop is one stop, unless a new risk turns up inside it. */
function stopsAmong(marked: MarkedTurns, failures: number[]): Record<StopKind, number[]> {
  const risksIn = (turn: number): Risk[] => marked.get(turn)?.risks ?? [];
  const continuesLoop = (turn: number): boolean =>
    risksIn(turn).includes("loop") && risksIn(turn - 1).includes("loop");
  const turns = [...marked.keys()];
  return {
    edit: turns.filter((turn) => marked.get(turn)?.isEdit && !continuesLoop(turn)),
    failure: failures.filter((turn) => !continuesLoop(turn)),
    risk: turns.filter((turn) =>
      risksIn(turn).some((risk) => !continuesLoop(turn) || !risksIn(turn - 1).includes(risk)),
    ),
  };
}

function longestLoops(marked: MarkedTurns): TurnRange[] {
  const loops: TurnRange[] = [];
  for (const [turn, { risks }] of marked) {
    if (!risks.includes("loop")) continue;
    const last = loops.at(-1);
    if (last?.to === turn - 1) last.to = turn;
    else loops.push({ from: turn, to: turn });
  }
  return loops
    .filter(({ from, to }) => to > from)
    .sort((one, other) => other.to - other.from - (one.to - one.from))
    .slice(0, MAX_LOOPS)
    .sort((one, other) => one.from - other.from);
}

function summarizeRisks(trajectoryId: string): Promise<RiskSummary[]> {
  const turns = sql`
    FROM "TurnBehavior" b, unnest(b.risks, b.evidence) shown (name, evidence)
    WHERE b."trajectoryId" = t.id AND shown.name = risk`;
  return db().$queryRaw`
    SELECT risk, risk = ANY(t."clearedRisks") AS cleared, (SELECT count(*)::int ${turns}) AS "turnCount", (
      SELECT coalesce(json_agg(first), '[]')
      FROM (SELECT b."turnIndex" AS turn, shown.evidence ${turns} ORDER BY 1 LIMIT ${MAX_TURNS_PER_RISK}) first
    ) AS turns
    FROM "Trajectory" t, unnest(${RISKS}::text[]) risk
    WHERE t.id = ${trajectoryId} AND t."behaviorCounts" -> risk IS NOT NULL`;
}

async function summarizeEditedFiles(trajectoryId: string): Promise<Landmarks["editedFiles"]> {
  const rows = await db().$queryRaw<{ file: string; count: number }[]>`
    SELECT file, count(*) OVER ()::int AS count FROM "TurnBehavior" b, unnest(b.files) file
    WHERE b."trajectoryId" = ${trajectoryId} AND 'edit' = ANY(b.tags)
    GROUP BY file ORDER BY count(*) DESC, min(b."turnIndex") LIMIT ${MAX_FILES_NAMED}`;
  return { count: rows[0]?.count ?? 0, first: rows.map(({ file }) => file) };
}

interface ResultScan {
  lastTestRun: TestRun | null;
  failures: number[];
}

const TURNS_PER_QUERY = 1000;
const MAX_SCANS_KEPT = 20;

/** Every jump needs the scan, which reads each result of the run. The key holds all that it is derived from. */
const scans = new Map<string, ResultScan>();

async function scanResults(id: string): Promise<ResultScan> {
  const stamp = await db().trajectory.findUnique({
    where: { id },
    select: { id: true, turnCount: true, sourceHash: true, turnsChangedAt: true, tagsHash: true },
  });
  if (!stamp) throw noSuchTrajectory(id);
  const key = JSON.stringify(stamp);
  const known = scans.get(key);
  if (known) return known;

  const scan: ResultScan = { failures: [], lastTestRun: null };
  for (let from = 1; from <= stamp.turnCount; from += TURNS_PER_QUERY) {
    for (const { turnIndex, failed, tests } of await loadResults(id, {
      from,
      to: from + TURNS_PER_QUERY - 1,
    })) {
      if (failed) scan.failures.push(turnIndex);
      if (tests) scan.lastTestRun = { turnIndex, tests };
    }
  }
  scans.set(key, scan);
  for (const old of [...scans.keys()].slice(0, -MAX_SCANS_KEPT)) scans.delete(old);
  return scan;
}
