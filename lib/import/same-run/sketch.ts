// A sketch stands for a run's steps in a few bytes each, so that near copies are found without reading any text.
import { hash as digest } from "node:crypto";
import { diffArrays } from "diff";
import { unwrapOutput } from "../../trajectory/model/output";
import { resultOf, type Transcript } from "../../trajectory/model/turn";
import { withoutSpace } from "./fingerprint";

/** Each part is a hash, or empty if the turn has no such part. */
export interface Step {
  thought: string;
  command: string;
  result: string;
}

const PARTS = ["thought", "command", "result"] as const;

/** Converters clip long outputs, so only the start of one counts. */
const RESULT_LETTERS = 200;
/** Two attempts at an easy task can agree on fewer by chance. */
const MIN_STEPS = 3;
const MIN_SHARED_STEPS = 0.9;
const MIN_SHARED_THOUGHTS = 0.5;
/** Bounds the work of lining up two very long runs. */
const MAX_DIFFERENCES = 200;
const FEATURES_PER_PART = 8;

const hash = (text: string): string => text && digest("sha1", text, "base64url").slice(0, 7);

/**
 * Leaves out masked turns, since rows that train different turns of one run are no copies. A repeated step counts
 * once, since two runs that are stuck in the same loop are none either.
 */
export function sketchOf(run: Transcript): string {
  const steps = run.turns
    .filter(({ sourceMasked }) => !sourceMasked)
    .map((turn) => {
      const result = resultOf(turn, run)
        // A copy in another format may lack the exit codes, and must still have the same sketch.
        .map(({ text }) =>
          unwrapOutput({ text, returnCode: null }).body.replace(
            /^(OBSERVATION:|EXECUTION RESULT of \[\w+\]:)/,
            "",
          ),
        )
        .join("");
      return [
        withoutSpace(turn.thought).toLowerCase(),
        withoutSpace(turn.commands.map(({ text }) => text).join("")),
        withoutSpace(result.slice(0, 10 * RESULT_LETTERS)).slice(0, RESULT_LETTERS),
      ]
        .map(hash)
        .join(".");
    });
  return [...new Set(steps)].join(" ");
}

export function stepsIn(sketch: string): Step[] {
  return (sketch ? sketch.split(" ") : []).map((step) => {
    const [thought = "", command = "", result = ""] = step.split(".");
    return { thought, command, result };
  });
}

const hashesOf = (steps: Step[], part: keyof Step): string[] =>
  steps.map((step) => step[part]).filter(Boolean);

/** The smallest hashes of each part. Runs that share most of their steps almost surely share some of these. */
export function featuresOf(steps: Step[]): string[] {
  if (steps.length < MIN_STEPS) return [];
  return PARTS.flatMap((part) => [...new Set(hashesOf(steps, part))].sort().slice(0, FEATURES_PER_PART));
}

/** Formats word a tool call differently, and scripts edit thoughts or outputs, so one of the three may differ. */
function isSameStep(one: Step, other: Step): boolean {
  const same = PARTS.filter((part) => one[part] === other[part]);
  return (
    same.length === PARTS.length ||
    (same.length === 2 &&
      (same.includes("command") ? !!one.command : !!one.thought) &&
      (same.includes("result") || !!one.thought))
  );
}

export function areNearCopies(one: Step[], other: Step[]): boolean {
  const needed = Math.max(MIN_STEPS, MIN_SHARED_STEPS * Math.max(one.length, other.length));
  const maxEditLength = Math.min(MAX_DIFFERENCES, one.length + other.length - 2 * Math.ceil(needed));
  if (maxEditLength < 0 || !shareThoughts(one, other)) return false;
  const changes = diffArrays(one, other, { comparator: isSameStep, maxEditLength });
  return changes?.some(({ added, removed }) => !added && !removed) ?? false;
}

/** Two attempts may well run the same commands, but they do not give the same reasons. */
function shareThoughts(one: Step[], other: Step[]): boolean {
  const [thoughts, otherThoughts] = [thoughtsIn(one), thoughtsIn(other)];
  let shared = 0;
  for (const thought of thoughts) if (otherThoughts.has(thought)) shared++;
  return shared >= MIN_SHARED_THOUGHTS * Math.min(thoughts.size, otherThoughts.size);
}

// A run is compared with many others.
const knownThoughts = new WeakMap<Step[], Set<string>>();

function thoughtsIn(steps: Step[]): Set<string> {
  const thoughts = knownThoughts.get(steps) ?? new Set(hashesOf(steps, "thought"));
  knownThoughts.set(steps, thoughts);
  return thoughts;
}
