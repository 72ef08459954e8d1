import { failedByMistake } from "../../../behavior/risks/mistakes";
import { Masker } from "../../../platform/secrets/masker";
import { someString } from "../../../platform/text/map-strings";
import { renderRewrite } from "../../../trajectory/model/rewrite-text";
import { resultOf, type Transcript, type Turn } from "../../../trajectory/model/turn";
import { scannedTexts, scanTranscript } from "../../../trajectory/scan-secrets";
import type { DatasetSettings } from "../../settings";
import type { FullSample } from "../cut/cut-trajectory";
import { sampleTurn } from "../sample";
import { splitGroupOf } from "../split";
import { withTerminusReplies } from "../terminus-replies";
import { maskTurns } from "./mask-turns";
import { deletedTooSoon, type StoredRun } from "./stored-run";
import { toolsOf } from "./tools";

export interface Masking {
  maskedSecrets: number;
  maskedCommands: number;
}

/** A trajectory as one sample, in the words that were chosen and with its secrets masked. */
export function fullSampleOf(
  run: StoredRun,
  { keepSecrets, target, skipAnswers }: DatasetSettings,
): { cuttable: FullSample; masking: Masking; secretTurns: number[] } {
  const { behavior, rewrites, choices } = run;
  const transcript = withTerminusReplies({ ...run.text, turns: run.turns });
  const byVersion = new Map(rewrites.map((rewrite) => [`${rewrite.turnIndex} ${rewrite.version}`, rewrite]));
  const turnsWithoutTask = countWithoutTask(transcript);
  const chosen = choices.map(({ turnIndex, version, isTrained }) => {
    const [turn, rewrite] = [transcript.turns[turnIndex - 1], byVersion.get(`${turnIndex} ${version}`)];
    if (!turn || (version !== null && !rewrite)) deletedTooSoon();
    const { tags = [], files = [] } = behavior[turnIndex - 1] ?? {};
    const isAnswer = isProse(turn);
    // Among rewrites, an answer is trained without the teacher's reasoning, which nobody has reviewed.
    const isBare = isAnswer && target === "react" && !skipAnswers && turn.reply !== "";
    const own = sampleTurn(isBare ? { ...turn, reasoning: "" } : turn, rewrite, isTrained, run.stepLimit);
    const original = [own.reasoning, isAnswer ? turn.reply : turn.thought].join("\n");
    const isMistake = failedByMistake(turn, resultOf(turn, transcript), tags);
    const words = rewrite ? renderRewrite(rewrite) : original;
    const lacksTask = turnIndex <= turnsWithoutTask;
    return { turn: own, notes: { words, tags, files, isMistake, isAnswer, lacksTask } };
  });

  const turns = chosen.map(({ turn }) => turn);
  const text = { system: transcript.system, task: transcript.task, tools: toolsOf(transcript), turns };
  const about = { task: run.task ?? "", teacher: run.model ?? "", outcome: run.outcome ?? "" };
  // Scan every version: an edit can label a secret that the trajectory holds without a label, and a control pins no
  // version.
  const versions = rewrites.map(renderRewrite);
  const isClean = keepSecrets || holdsNoSecret(run, [scannedTexts(transcript), versions, text, about]);
  const masker = isClean ? null : scanTranscript(transcript).scan(versions);
  // Before anything is shortened, which could leave part of a secret that no longer matches.
  const { text: masked, secretTurns, changedCommands } = maskTurns(text, transcript.turns, masker);
  const masking = { maskedSecrets: masker?.masked.size ?? 0, maskedCommands: changedCommands.length };
  const cuttable = {
    trajectory: run.id,
    group: splitGroupOf(run),
    about: masker?.mask(about) ?? about,
    weight: choices[0]?.weight ?? 1,
    ...masked,
    notes: chosen.map(({ notes }) => notes),
  };
  return { cuttable, masking, secretTurns };
}

/** Whether a scan of `texts` is sure to find nothing. It reads only those that the import has not scanned. */
function holdsNoSecret({ hasNoSecrets, text, turns }: StoredRun, texts: unknown): boolean {
  if (!hasNoSecrets) return false;
  // A turn may have kept its reasoning from an earlier record of the run, which the last scan did not read.
  const asScanned = turns.map((turn) => ({
    ...turn,
    reasoning: "",
    reply: turn.reply.includes("</think>") ? "" : turn.reply,
  }));
  const scanned = new Set(scannedTexts({ ...text, turns: asScanned }));
  const masker = new Masker();
  return !someString(texts, (one) => !scanned.has(one) && masker.changes(one));
}

const isProse = ({ commands, refused }: Turn): boolean => commands.length === 0 && !refused;

/** A headless stream, or an old subagent's log, starts with a reply. Only after an answer can its user ask for more. */
function countWithoutTask({ system, task, turns }: Transcript): number {
  const opening = [system, task, ...(turns[0]?.observation ?? []).map(({ text }) => text)];
  if (opening.some((text) => text?.trim())) return 0;
  const answer = turns.find((turn, at) => isProse(turn) && turns[at + 1]?.observation.length);
  return answer?.index ?? turns.length;
}
