import type { Scored } from "../../behavior/store-behavior";
import { describeRun, type Description } from "../../curation/describe/describe-run";
import { hashOf, idFrom } from "../../platform/hash";
import { SCAN_VERSION, type Secret } from "../../platform/secrets/secret";
import { parseTaggedRewrite, type RewriteText } from "../../trajectory/model/rewrite-text";
import type { Labels } from "../../trajectory/model/trajectory-row";
import { isRewritable, type Turn } from "../../trajectory/model/turn";
import { scanTranscript } from "../../trajectory/scan-secrets";
import type { ParsedTrajectory } from "../formats/format";
import { READERS_VERSION } from "../formats/readers-version";
import { contentHashOf, contextHashOf } from "../identity";
import { sourceLabels, sourceOutcome } from "../labels/source-labels";
import { fingerprintOf, type Fingerprint } from "../same-run/fingerprint";
import { marksOf, type Marks } from "../same-run/marks";
import { packSource } from "./source-record";

/** The tournament, player and round that a run belongs to. */
export interface TournamentRound {
  tournamentId: string;
  arena: string | null;
  player: string;
  round: number;
  model: string | null;
}

/** A run that has been read and is ready to store. */
export interface PreparedRun {
  run: ParsedTrajectory;
  rewrites: EmbeddedRewrite[];
  secrets: Secret[];
  contentHash: string;
  contextHash: string;
  /** Of the record as it is stored, so it is the same whichever reader reads it. */
  recordHash: string;
  print: Fingerprint;
  marks: Marks;
  description: Description;
  facts: ReturnType<typeof factsOf>;
  /** From the record's extra columns. */
  labels: Labels;
  name: string;
  path: string;
  line: number;
  tournamentRound: TournamentRound | null;
  gzip: Uint8Array<ArrayBuffer>;
}

export type ScoredRun = PreparedRun & { scored: Scored };

interface Origin {
  path: string;
  line: number;
  document: unknown;
  tournamentRound: TournamentRound | null;
}

export function prepare(
  parsed: ParsedTrajectory,
  { path, line, document, tournamentRound }: Origin,
): PreparedRun {
  const { run, rewrites } = separateRewrites(parsed);
  const { player, round } = tournamentRound ?? run;
  const name =
    player && typeof round === "number" ? `${player}, round ${round}` : run.name || nameFromPath(path, line);
  const { gzip, recordHash } = packSource(document);
  const hashes = { contentHash: contentHashOf(run), contextHash: contextHashOf(run), recordHash };
  const print = fingerprintOf({ parsed, document, path });
  const { secrets } = scanTranscript({ ...run, tools: run.tools && JSON.stringify(run.tools) }).scan([
    name,
    path,
  ]);
  const withOutcome = { ...run, outcome: run.outcome ?? sourceOutcome(document) };
  return {
    run: withOutcome,
    facts: factsOf(withOutcome, tournamentRound),
    labels: sourceLabels(document),
    rewrites,
    ...hashes,
    print,
    marks: marksOf(print, [recordHash, hashes.contentHash]),
    description: describeRun(run, { name, path, document, secrets }),
    name: name.slice(0, 300),
    path,
    line,
    tournamentRound,
    secrets,
    gzip,
  };
}

/** Harbor calls every run `agent/trajectory.json`, so there the folder is the name. */
function nameFromPath(path: string, line: number): string {
  const bare = path
    .replace(/(\.(traj|trajectory|json|jsonl|ndjson|parquet|gz))+$/i, "")
    .replace(/(\/agent)?\/trajectory$/, "");
  const name = bare.slice(bare.lastIndexOf("/") + 1);
  return line > 2 ? `${name}, line ${line}` : name;
}

/** The columns that a later record of the run may fill in. */
function factsOf(run: ParsedTrajectory, tournamentRound: TournamentRound | null) {
  return {
    format: run.format,
    outcome: run.outcome,
    // Truncated, since it is indexed.
    model: (run.model ?? tournamentRound?.model)?.slice(0, 300),
    tournamentId: tournamentRound?.tournamentId,
    arena: tournamentRound?.arena ?? run.arena ?? undefined,
    player: tournamentRound?.player ?? run.player,
    round: tournamentRound?.round ?? run.round,
  };
}

export function trajectoryRow(prepared: PreparedRun) {
  const { run, rewrites, secrets, contentHash, contextHash, name, path, facts, description } = prepared;
  const { cost, stepLimit, turns } = run;
  return {
    ...{ id: idFrom(contentHash), name, source: path, cost, stepLimit, contextHash, ...facts },
    // Truncated, since a crash can leave a whole traceback as the status.
    exitStatus: run.exitStatus?.slice(0, 300),
    splitGroup: idFrom(hashOf(run.splitGroup ?? run.task)),
    lacksOriginal: rewrites.length > 0,
    secretCount: secrets.length,
    scannedWith: SCAN_VERSION,
    turnCount: turns.length,
    ...description,
    ...{ sourceHash: contentHash, readWith: READERS_VERSION, markedWith: READERS_VERSION },
  };
}

interface EmbeddedRewrite {
  turn: Turn;
  text: RewriteText;
}

const REWRITE_OPENING = /^(?:\[Turn \d+(?:\s*\/\s*(\d{1,6}))?\]\s*)?\[Obs\]/i;

/** Takes the rewrites out of a run whose replies are already in [Obs][Thought][Act] form. Their originals are unknown. */
export function separateRewrites(run: ParsedTrajectory): {
  run: ParsedTrajectory;
  rewrites: EmbeddedRewrite[];
} {
  const rewrites: EmbeddedRewrite[] = [];
  let stepLimit = run.stepLimit;
  const turns = run.turns.map((turn) => {
    const opening = isRewritable(turn) ? REWRITE_OPENING.exec(turn.thought) : null;
    const text = opening && parseTaggedRewrite(turn.thought);
    if (!text) return turn;
    rewrites.push({ turn, text });
    if (opening[1]) stepLimit ??= Number(opening[1]);
    return { ...turn, thought: "" };
  });
  return { run: { ...run, turns, stepLimit }, rewrites };
}
