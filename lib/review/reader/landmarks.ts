// The turns that a reader looks for first: edits, failures, risks, loops and the last test run.
import { z } from "zod";
import { db, sql } from "../../platform/db/client";
import { noSuchTrajectory } from "../../trajectory/list-trajectories";
import { RISKS, type Risk, type RunRisk } from "../../trajectory/model/behavior";
import { readPatch } from "../display/diffs/read-patch";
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
  /** Those in the submitted patch, or without one those that its edits name. */
  changedFiles: { count: number; first: string[] };
  /** The last test run, or without one the last check of any kind. */
  lastCheck: (TurnResult & { isBeforeEdit: boolean }) | null;
}

const MAX_LOOPS = 200;
const MAX_TURNS_PER_RISK = 20;
const MAX_FILES_NAMED = 3;

export async function loadLandmarks(trajectoryId: string): Promise<Landmarks> {
  const [marked, { failures, lastCheck }, risks, changedFiles] = await Promise.all([
    loadMarkedTurns(trajectoryId),
    scanResults(trajectoryId),
    summarizeRisks(trajectoryId),
    summarizeChangedFiles(trajectoryId),
  ]);
  const { edit, failure, risk } = stopsAmong(marked, failures);
  const lastEdit = [...marked].findLast(([, { isEdit }]) => isEdit)?.[0] ?? 0;
  const tally = (turns: number[]) => ({ count: turns.length, first: turns[0] ?? null });
  return {
    stops: { edit: tally(edit), failure: tally(failure), risk: tally(risk) },
    loops: longestLoops(marked),
    lastCheck: lastCheck && { ...lastCheck, isBeforeEdit: lastEdit > lastCheck.turnIndex },
    ...{ risks, changedFiles },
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

async function summarizeChangedFiles(trajectoryId: string): Promise<Landmarks["changedFiles"]> {
  const [text, rows] = await Promise.all([
    db().trajectoryText.findUnique({ where: { trajectoryId }, select: { submission: true } }),
    db().$queryRaw<{ file: string }[]>`
      SELECT file FROM "TurnBehavior" b, unnest(b.files) file WHERE b."trajectoryId" = ${trajectoryId} AND 'edit' = ANY(b.tags)
      GROUP BY file ORDER BY count(*) DESC, min(b."turnIndex")`,
  ]);
  const edited = new Set(rows.map(({ file }) => file));
  // A patch may also hold scratch files, which are named last.
  const submitted = readPatch(text?.submission ?? "")
    ?.map(({ path }) => path)
    .sort((one, other) => Number(edited.has(other)) - Number(edited.has(one)));
  const files = submitted ?? [...edited];
  return { count: files.length, first: files.slice(0, MAX_FILES_NAMED) };
}

interface ResultScan {
  lastCheck: TurnResult | null;
  failures: number[];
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

  const scan: ResultScan = { failures: [], lastCheck: null };
  for (let from = 1; from <= stamp.turnCount; from += TURNS_PER_QUERY) {
    for (const result of await loadResults(id, { from, to: from + TURNS_PER_QUERY - 1 })) {
      if (result.failed) scan.failures.push(result.turnIndex);
      if (result.tests || (result.isCheck && !scan.lastCheck?.tests)) scan.lastCheck = result;
    }
  }
  scans.set(key, scan);
  for (const old of [...scans.keys()].slice(0, -MAX_SCANS_KEPT)) scans.delete(old);
  return scan;
}
