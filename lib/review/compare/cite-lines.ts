import type { Grounded } from "../../checks/grounding";
import { findExactly, findInParts } from "../../checks/record/look-up";
import { Passage, type Address, type Place } from "../../checks/record/passage";
import { isTentative } from "../../checks/text/clauses";
import type { RewritePart, RewriteText } from "../../trajectory/model/rewrite-text";
import { isFrom, isSaidToBeUsed, nameInCommand, taskWords, type Origin } from "./attribution";
import { lineAt, matchingLines, type Line, type MatchingLine } from "./matching-lines";
import type { Range } from "./sentences";
import { termsOf } from "./terms";

/**
 * Why a line is cited: it holds a `specific` of the sentence, the `judge` quoted it, or it only has similar `wording`.
 * A `hindsight` line is where a specific first appears, after this turn.
 */
export type Basis = "specific" | "judge" | "wording" | "hindsight";

export interface CitedLine extends Line {
  basis: Basis;
  marks: Range[];
}

/** The texts in which to look for a rewrite's evidence. */
export interface Sources {
  observation: Passage[];
  command: Passage;
  /** The task, the last few turns, and wherever the checks found a specific. Latest first. */
  earlier: Passage[];
  /** Results that the agent had not seen, in which the checks found a specific. */
  later: Passage[];
}

export interface JudgedClaim {
  quote: string;
  evidence: string;
}

/** A specific that the agent had seen, but not where its sentence says. */
export interface Misplaced {
  text: string;
  origin: Origin;
}

export interface Support {
  lines: CitedLine[];
  misplaced: Misplaced[];
}

export interface Rewrite extends RewriteText {
  specifics: Grounded[];
}

type PartSentence = Range & { part: RewritePart };

const MAX_CANDIDATES = 40;
// Between lines that match alike, the one just seen is the likelier source.
const OBSERVATION_BONUS = 1.5;
// Unless the sentence says that the task is.
const TASK_BONUS = 3;
const MENTIONS_TASK = /\bthe (?:issue|task|PR|report)\b/i;
const TASK: Address = { turnIndex: 1, part: "observation", message: 0 };
// About two uncommon words. An earlier line takes up room on screen, so it needs three, unless the sentence points to it.
const MIN_WORDING_SCORE = { observation: 1.6, earlier: 2.6 };
const LISTING_START = /^(?:[-dl][-rwxst]{9}.* |\.\/)?$/;
const MAX_LISTED = 3;
const MIN_JUDGE_EVIDENCE_LENGTH = 4;

/** The lines that each sentence relies on, and the rewrite's specifics, each now placed on its cited line. */
export function citeLines(
  rewrite: Rewrite,
  sentences: PartSentence[],
  sources: Sources,
  claims: JudgedClaim[],
): { support: Support[]; specifics: Grounded[] } {
  const places = new Map<Grounded, Place>();
  const named = new Set<string>();
  const judged = claims.flatMap((claim) => placeClaim(claim, rewrite, sources));
  const support = sentences.map((sentence): Support => {
    const isIn = ({ part, start }: PartSentence): boolean =>
      part === sentence.part && start >= sentence.start && start < sentence.end;
    const specifics = rewrite.specifics.filter(isIn);
    const lines: CitedLine[] = [];
    const misplaced: Misplaced[] = [];
    const cite = (basis: Basis, place: Place | undefined): void => addMark(lines, basis, place, sources);

    for (const { standing, place } of specifics) if (standing === "hindsight") cite("hindsight", place);
    // [Act] is read against the command, which is on screen.
    if (sentence.part === "act") return { lines, misplaced };

    const text = rewrite[sentence.part];
    // A plan or a guess names things without claiming anything of them.
    const isClaim = sentence.part === "obs" || !isTentative(text.slice(sentence.start, sentence.end));
    const ofTask = taskWords(text, sentence);
    const taskLines = ofTask ? rankLines(text, ofTask, only("task", sources)) : [];
    const isAllOfTask = ofTask?.end === sentence.end;
    const candidates = isAllOfTask ? taskLines : rankLines(text, sentence, sources);
    for (const specific of specifics) {
      if (!specific.place || specific.standing === "hindsight") continue;
      const origin = isClaim ? originOf(specific, rewrite, ofTask) : undefined;
      const place = origin
        ? placeIn(origin, specific, [...lines, ...taskLines], sources)
        : (bestPlace(specific, lines, candidates, sources) ?? specific.place);
      if (!place) {
        if (origin && !mayBeChance(specific)) misplaced.push({ text: specific.text, origin });
        continue;
      }
      places.set(specific, place);
      const isRepeated = sentence.part === "thought" && named.has(specific.text);
      named.add(specific.text);
      if (isRepeated) continue;
      const wasJustSeen = sources.observation.some((one) => isAt(one, place));
      if (wasJustSeen || (isClaim && !mayBeChance(specific))) cite("specific", place);
    }
    for (const claim of judged.filter(isIn)) cite("judge", claim.place);
    // Similar words would only lead back to the place that is no evidence.
    if (sentence.part !== "obs" || misplaced.length > 0) return { lines, misplaced };
    const similar = [
      ...similarLine(candidates, lines, sources, isAllOfTask),
      ...listedLines(candidates, sources),
    ];
    for (const { passage, start, end, hits } of similar)
      if (!lines.some((line) => line.passage === passage && line.start === start))
        lines.push({ passage, start, end, basis: "wording", marks: hits });
    return { lines, misplaced };
  });
  return {
    support,
    specifics: rewrite.specifics.map((one) => ({ ...one, place: places.get(one) ?? one.place })),
  };
}

const isAt = ({ address }: Passage, { turnIndex, part, message }: Address): boolean =>
  address.turnIndex === turnIndex && address.part === part && address.message === message;

/** A long run has every digit somewhere, as it has the pieces of most code. */
const mayBeChance = ({ text, kind, standing }: Grounded): boolean =>
  text.length === 1 || (kind === "code" && standing === "derived");

const isSameLine = (one: Line, other: Line): boolean =>
  one.passage === other.passage && one.start === other.start;

function addMark(lines: CitedLine[], basis: Basis, place: Place | undefined, sources: Sources): void {
  const all = [...sources.observation, ...sources.earlier, ...sources.later];
  const passage = place && all.find((one) => isAt(one, place));
  if (!passage || place.end > passage.text.length) return;
  const line = lineAt(passage, place.start);
  const mark = { start: place.start, end: Math.min(place.end, line.end) };
  const known = lines.find((one) => isSameLine(one, line));
  if (known) known.marks.push(mark);
  else lines.push({ ...line, basis, marks: [mark] });
}

function rankLines(text: string, sentence: Range, { observation, earlier }: Sources): MatchingLine[] {
  const terms = termsOf(text, sentence);
  const isOfTask = MENTIONS_TASK.test(text.slice(sentence.start, sentence.end));
  const rank = ({ passage, score }: MatchingLine): number => {
    if (isOfTask && isAt(passage, TASK)) return score * TASK_BONUS;
    return observation.includes(passage) ? score * OBSERVATION_BONUS : score;
  };
  return [...observation, ...earlier]
    .flatMap((passage) => matchingLines(passage, terms))
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, MAX_CANDIDATES);
}

/** The checks stop at a name's first occurrence. The line that the sentence is about is the one most like it. */
function bestPlace(
  specific: Grounded,
  cited: Line[],
  candidates: Line[],
  { observation }: Sources,
): Place | undefined {
  // A single digit is on any line by chance, and the checks traced it with the word beside it.
  if (specific.text.length === 1) return;
  const { place } = specific;
  const wasJustSeen = place && specific.standing === "seen" && observation.some((one) => isAt(one, place));
  for (const { passage, start, end } of [...cited, ...candidates]) {
    if (wasJustSeen && !observation.includes(passage)) continue;
    const found = findExactly(specific, [new Passage(passage.text.slice(start, end), passage.address)]);
    if (found) return { ...found, start: start + found.start, end: start + found.end };
  }
}

function originOf(specific: Grounded, rewrite: RewriteText, ofTask?: Range): Origin | undefined {
  if (isSaidToBeUsed(specific, rewrite)) return "commands";
  if (ofTask && specific.start >= ofTask.start && specific.start < ofTask.end) return "task";
}

function only(origin: Origin, sources: Sources): Sources {
  const from = (passages: Passage[]): Passage[] => passages.filter((one) => isFrom(origin, one));
  return { ...sources, observation: from(sources.observation), earlier: from(sources.earlier) };
}

function placeIn(origin: Origin, specific: Grounded, preferred: Line[], all: Sources): Place | undefined {
  const sources = only(origin, all);
  const passages = [...sources.observation, ...sources.earlier];
  if (origin === "commands") return findExactly({ ...specific, text: nameInCommand(specific) }, passages);
  if (specific.text.length === 1) return;
  const lines = preferred.filter(({ passage }) => passages.includes(passage));
  return (
    bestPlace(specific, lines, [], sources) ??
    findExactly(specific, passages) ??
    findInParts(specific, passages)
  );
}

/** The line most like a sentence. An earlier one counts only if nothing else is cited. */
function similarLine(
  candidates: MatchingLine[],
  cited: Line[],
  sources: Sources,
  isOfTask: boolean,
): MatchingLine[] {
  const best = candidates.find(({ passage, score, hits }) => {
    const where = sources.observation.includes(passage) ? "observation" : "earlier";
    const least = MIN_WORDING_SCORE[isOfTask ? "observation" : where];
    return hits.length > 1 && score >= least && (where === "observation" || !cited[0]);
  });
  return best ? [best] : [];
}

/** Entries of a listing, such as `ls` prints, that a sentence names in plain words: "the root has a src directory". */
function listedLines(candidates: MatchingLine[], { observation }: Sources): MatchingLine[] {
  const isEntry = ({ passage, start, end, hits }: MatchingLine): boolean =>
    observation.includes(passage) &&
    hits.some((hit) => hit.end >= end - 1 && LISTING_START.test(passage.text.slice(start, hit.start)));
  return candidates.filter(isEntry).slice(0, MAX_LISTED);
}

/** The judge's word is not taken: both of its quotations must be found. */
function placeClaim(
  { quote, evidence }: JudgedClaim,
  rewrite: RewriteText,
  { observation, earlier }: Sources,
): (PartSentence & { place: Place })[] {
  if (!quote || evidence.length < MIN_JUDGE_EVIDENCE_LENGTH) return [];
  const place = findExactly({ kind: "quotation", text: evidence }, [...observation, ...earlier]);
  if (!place) return [];
  return (["obs", "thought"] as const).flatMap((part) => {
    const said = findExactly({ kind: "quotation", text: quote }, [new Passage(rewrite[part], place)]);
    return said ? [{ part, start: said.start, end: said.end, place }] : [];
  });
}
