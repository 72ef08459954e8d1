import { RISKS, type Risk, type Tag, type TurnBehavior } from "../trajectory/model/behavior";
import { commandsRun, resultOf, type Command, type Message } from "../trajectory/model/turn";
import type { Profile } from "./profile";
import { editRisks } from "./risks/edits";
import { hasFailed, linesOf, outputRisks } from "./risks/output";
import { countRefused, refusalRisks } from "./risks/refusals";
import { withoutReplacedRemovals } from "./risks/replacements";
import { watchRequired } from "./risks/required";
import { watchSubmits } from "./risks/submits";
import { editedTests } from "./suspect/edited-tests";
import { endings } from "./suspect/endings";
import { lookUps } from "./suspect/look-ups";
import { loops } from "./suspect/loops";
import type { FoundRisk, Run } from "./suspect/step";
import type { Act } from "./tags/act";
import { categoriesOf } from "./tags/categories";
import { shellActs } from "./tags/shell/shell-acts";
import { isToolCall } from "./tags/tools/calls";
import { toolActs } from "./tags/tools/tool-acts";
import { Workspace } from "./tags/workspace";

const MAX_FILES = 20;
/** Codex's and Gemini CLI's tools, which start a new shell for each command, as mini-swe-agent does. */
const FRESH_SHELL_TOOLS = new Set([
  "shell",
  "shell_command",
  "exec_command",
  "local_shell",
  "run_shell_command",
]);

/** What each turn's commands did and printed, in order. `workspace` learns from them as they go. */
export function traceCommands(transcript: Run, workspace: Workspace) {
  const submitRisks = watchSubmits();
  const freshShells =
    // pi's tool has the same name as those that keep their shell.
    transcript.format === "pi" ||
    /_FINAL_OUTPUT|new subshell/.test(transcript.task) ||
    transcript.turns.some(({ observation }) =>
      observation.some(({ text }) => text.startsWith("<returncode>")),
    );

  return transcript.turns.map((turn) => {
    const commands = commandsRun(turn);
    const resultFor = resultsByCommand(resultOf(turn, transcript), commands.length);
    const done = commands.map((command, position) => {
      if (freshShells || FRESH_SHELL_TOOLS.has(command.tool)) workspace.cwd = ".";
      const acts = actsOf(command, workspace);
      const result = resultFor(command, position);
      const lines = linesOf(result);
      noteShownCode(acts, lines, workspace);
      const risks = [
        ...acts.flatMap(editRisks),
        ...outputRisks(acts, lines),
        ...submitRisks(turn.index, acts, result, lines),
      ];
      return { command, acts, lines, risks, failed: hasFailed(result, lines) };
    });
    return { turn, commands, done, acts: done.flatMap((one) => one.acts) };
  });
}

/** What each turn did, in order. */
export function analyzeTranscript(transcript: Run, profile: Profile): TurnBehavior[] {
  const workspace = new Workspace(profile, transcript);
  const requiredRisks = watchRequired(profile.main);
  const turns = traceCommands(transcript, workspace);
  const lasting = withoutReplacedRemovals(
    turns.map(({ acts }) => acts),
    profile.main?.file ?? "",
  );

  const run = profile.main ? { ...transcript, arena: transcript.arena ?? profile.name } : transcript;
  const ofRun = byTurn([
    ...loops(turns, run),
    ...editedTests(turns, run),
    ...lookUps(turns, run, workspace.fixesProject),
    ...endings(turns, run, workspace.fixesProject),
  ]);

  return turns.map(({ turn, commands, done, acts }, at) => {
    const risks = [
      ...done.flatMap((one) => one.risks),
      ...requiredRisks(lasting[at] ?? acts, done.flatMap(({ lines }) => lines).join("\n")),
      ...refusalRisks(turn, transcript),
      ...(ofRun.get(turn.index) ?? []),
    ];
    return {
      tags: acts.length === 0 && commands.length > 0 ? ["other"] : acts.map(({ tag }) => tag),
      categories: done.flatMap((one) => categoriesOf(one.acts)),
      files: filesOf(acts),
      risks: RISKS.flatMap((name) => risks.find(({ risk }) => risk === name) ?? []),
    };
  });
}

function byTurn(found: FoundRisk[]): Map<number, TurnBehavior["risks"]> {
  const risks = new Map<number, TurnBehavior["risks"]>();
  for (const { turn, ...risk } of found) {
    if (!risks.has(turn)) risks.set(turn, []);
    risks.get(turn)?.push(risk);
  }
  return risks;
}

/**
 * Every risk that was found, once for each turn that has it, and a refusal once for each refused reply. A run with no
 * turns can still have ended badly.
 */
export function risksFound(run: Run, turns: TurnBehavior[]): Risk[] {
  const found = turns.length === 0 ? endings([], run) : turns.flatMap(({ risks }) => risks);
  return [
    ...found.map(({ risk }) => risk).filter((risk) => risk !== "refused-reply"),
    ...Array<Risk>(countRefused(run)).fill("refused-reply"),
  ];
}

function actsOf(command: Command, workspace: Workspace): Act[] {
  try {
    const acts = isToolCall(command) ? toolActs(command, workspace) : shellActs(command.text, workspace);
    return acts.filter(({ tag }) => tag !== "other");
  } catch {
    // Text nested deeply enough overflows the stack, and no command may fail an import.
    return [];
  }
}

/** Output is known to be a file's text only when the command did nothing but read that file. */
function noteShownCode(acts: Act[], lines: string[], workspace: Workspace): void {
  const [file, ...others] = new Set(acts.flatMap(({ files }) => files));
  if (file && others.length === 0 && acts.every(({ tag, files }) => tag === "read" && files.length > 0))
    workspace.sawCode(file, lines.join("\n"));
}

/** Without call ids, several commands' results are told apart by position, and failing that all go to the last. */
function resultsByCommand(
  result: Message[],
  commands: number,
): (command: Command, position: number) => Message[] {
  const byCall = new Map(result.map((message) => [message.callId, message]));
  return ({ form }, position) => {
    const answer = form.kind === "call" ? byCall.get(form.id) : undefined;
    if (answer) return [answer];
    if (result.length === commands) return result.slice(position, position + 1);
    return position === commands - 1 ? result.filter(({ callId }) => callId === null) : [];
  };
}

const FILE_PRECEDENCE: Tag[][] = [["edit"], ["check", "analyze"], ["scratch"], ["read", "read-logs"]];

function filesOf(acts: Act[]): string[] {
  const groups = FILE_PRECEDENCE.map((tags) =>
    acts.filter(({ tag }) => tags.includes(tag)).flatMap(({ files }) => files),
  );
  return [...new Set(groups.find((files) => files.length > 0))].slice(0, MAX_FILES);
}
