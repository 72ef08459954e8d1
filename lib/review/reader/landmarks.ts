// The turns that a reader looks for first: edits, failures, risks, loops and the last test run.
import { z } from "zod";
import { db, sql } from "../../platform/db/client";
import { noSuchTrajectory } from "../../trajectory/list-trajectories";
import { RISKS, type Risk, type RunRisk } from "../../trajectory/model/behavior";
import { listChangedFiles, loadEdits, type Edits } from "./changes";
import { loadResults, type TurnRange, type TurnResult } from "./turn-results";

export const stopKindSchema = z.enum(["edit", "failure", "risk"]);
export type StopKind = z.infer<typeof stopKindSchema>;

export interface RiskSummary extends RunRisk {
  /** `turns` holds only the first of them. */
  turnCount: number;
}

/** Of bounded size, however long the run. */
export interface Landmarks {
  stops: Record<StopKind, { count: number; first: number | null }>;
  /** Runs of turns that only repeat earlier ones, in order. */
  loops: TurnRange[];
  risks: RiskSummary[];
  /** Those in its patch, or without one those that its edits changed. */
  changedFiles: { count: number; first: string[] };
  /** The last test run, or without one the last check of any kind. */
  lastCheck: (TurnResult & { isBeforeEdit: boolean }) | null;
}

const MAX_LOOPS = 200;
const MAX_TURNS_PER_RISK = 20;
const MAX_FILES_NAMED = 3;

export async function loadLandmarks(trajectoryId: string): Promise<Landmarks> {
  const [risky, scan, risks] = await Promise.all([
    loadRiskyTurns(trajectoryId),
    scanResults(trajectoryId),
    summarizeRisks(trajectoryId),
  ]);
  const { lastCheck, edits } = scan;
  const { edit, failure, risk } = stopsAmong(risky, scan);
  const files = await listChangedFiles(trajectoryId, edits);
  const tally = (turns: number[]) => ({ count: turns.length, first: turns[0] ?? null });
  return {
    stops: { edit: tally(edit), failure: tally(failure), risk: tally(risk) },
    loops: longestLoops(risky),
    lastCheck: lastCheck && { ...lastCheck, isBeforeEdit: edits.lastMade > lastCheck.turnIndex },
    changedFiles: { count: files.length, first: files.slice(0, MAX_FILES_NAMED) },
    risks,
  };
}

/** The nearest turn of a kind after `turn`, or before it. */
export async function findStop(
  trajectoryId: string,
  { kind, turn, direction }: { kind: StopKind; turn: number; direction: "next" | "previous" },
): Promise<number | null> {
  const [risky, scan] = await Promise.all([loadRiskyTurns(trajectoryId), scanResults(trajectoryId)]);
  const stops = stopsAmong(risky, scan)[kind];
  const found =
    direction === "next" ? stops.find((stop) => stop > turn) : stops.findLast((stop) => stop < turn);
  return found ?? null;
}

/** By number and in order, the turns that have a risk that nobody has cleared. */
type RiskyTurns = Map<number, Risk[]>;

async function loadRiskyTurns(trajectoryId: string): Promise<RiskyTurns> {
  const rows = await db().$queryRaw<{ turnIndex: number; risks: Risk[] }[]>`
    SELECT b."turnIndex", array(SELECT risk FROM unnest(b.risks) risk WHERE NOT risk = ANY(t."clearedRisks")) AS risks
    FROM "TurnBehavior" b JOIN "Trajectory" t ON t.id = b."trajectoryId"
    WHERE t.id = ${trajectoryId} AND NOT b.risks <@ t."clearedRisks" ORDER BY 1`;
  return new Map(rows.map(({ turnIndex, risks }) => [turnIndex, risks]));
}

/** A loop is one stop, unless a new risk turns up inside it. */
function stopsAmong(risky: RiskyTurns, { failures, edits }: ResultScan): Record<StopKind, number[]> {
  const risksIn = (turn: number): Risk[] => risky.get(turn) ?? [];
  const continuesLoop = (turn: number): boolean =>
    risksIn(turn).includes("loop") && risksIn(turn - 1).includes("loop");
  return {
    edit: edits.turns.filter((turn) => !continuesLoop(turn)),
    failure: failures.filter((turn) => !continuesLoop(turn)),
    risk: [...risky.keys()].filter((turn) =>
      risksIn(turn).some((risk) => !continuesLoop(turn) || !risksIn(turn - 1).includes(risk)),
    ),
  };
}

function longestLoops(risky: RiskyTurns): TurnRange[] {
  const loops: TurnRange[] = [];
  for (const [turn, risks] of risky) {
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

interface ResultScan {
  lastCheck: TurnResult | null;
  failures: number[];
  edits: Edits;
}

const TURNS_PER_QUERY = 1000;
const MAX_SCANS_KEPT = 20;

// Every jump needs the scan, which reads each result of the run. The key holds all that it is derived from.
// Next loads this module once for pages and once for routes, and they should share their scans.
const shared = globalThis as { filmroomResultScans?: Map<string, ResultScan> };
const scans = (shared.filmroomResultScans ??= new Map<string, ResultScan>());

async function scanResults(id: string): Promise<ResultScan> {
  const stamp = await db().trajectory.findUnique({
    where: { id },
    select: { id: true, turnCount: true, sourceHash: true, turnsChangedAt: true, tagsHash: true },
  });
  if (!stamp) throw noSuchTrajectory(id);
  const key = JSON.stringify(stamp);
  const known = scans.get(key);
  if (known) return known;

  const failures: number[] = [];
  let lastCheck = null as TurnResult | null;
  for (let from = 1; from <= stamp.turnCount; from += TURNS_PER_QUERY) {
    for (const result of await loadResults(id, { from, to: from + TURNS_PER_QUERY - 1 })) {
      if (result.failed) failures.push(result.turnIndex);
      if (result.tests || (result.isCheck && !lastCheck?.tests)) lastCheck = result;
    }
  }
  const scan = { failures, lastCheck, edits: await loadEdits(id, failures) };
  scans.set(key, scan);
  for (const old of [...scans.keys()].slice(0, -MAX_SCANS_KEPT)) scans.delete(old);
  return scan;
}
