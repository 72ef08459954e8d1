import { stripVTControlCharacters } from "node:util";
import { callOf, jsonArguments } from "../behavior/tags/tools/calls";
import { PATH } from "../behavior/tags/tools/tool-names";
import { breaksProtocol } from "../checks/rules/protocol";
import { countLines } from "../platform/text/clip";
import { plural } from "../platform/text/plural";
import type { Tag } from "../trajectory/model/behavior";
import { unwrapOutput } from "../trajectory/model/output";
import type { RewriteText } from "../trajectory/model/rewrite-text";
import { commandsRun, executed, type Command, type Message, type Turn } from "../trajectory/model/turn";
import { operationOf } from "./operation";
import type { TurnContext } from "./writer/turn-context";

const MAX_QUOTATION_LENGTH = 160;
const MAX_SENTENCE_LENGTH = 400;
const MAX_RESULTS = 3;

/** Drafts by rule. Every statement is a count, a return code, or words taken from the turn itself. */
export function draftOffline({ task, history, turn }: TurnContext, tags: Tag[]): RewriteText {
  return {
    obs: draftObs(task, history.at(-1), turn),
    thought: draftThought(turn),
    act: draftAct(turn, tags),
  };
}

function draftObs(task: string, previous: Turn | undefined, turn: Turn): string {
  if (!previous) {
    const opening = quotableLines(task).find((line) => !/^(#|<[^>]*>$)/.test(line) && !line.endsWith(":"));
    return opening ? `No command has run yet. The task says: ${quote(opening)}.` : "No command has run yet.";
  }
  if (!executed(previous))
    return previous.refused
      ? "The last reply was refused, so nothing ran."
      : "The last reply ran no command.";
  const results = turn.observation.filter(({ notice }) => !notice);
  const [only, another] = results;
  if (!only) return "The last command's result was not recorded.";
  if (!another) return describeResult("The last command", only);
  return results
    .slice(0, MAX_RESULTS)
    .map((result, position) => describeResult(`Result ${position + 1}`, result))
    .join(" ");
}

function describeResult(subject: string, result: Message): string {
  const { body } = unwrapOutput(result);
  const returned = result.returnCode === null ? subject : `${subject} returned ${result.returnCode} and`;
  if (body.trim() === "") return `${returned} printed nothing.`;
  const lines = quotableLines(body).filter((line) => !/^<\/?\w+>$/.test(line));
  // A failure explains itself at the end.
  const line = result.returnCode ? lines.at(-1) : lines[0];
  const size = countLines(body);
  if (line && size === 1) return `${returned} printed ${quote(line)}.`;
  return `${returned} showed ${plural(size, "line")}${line ? `, including ${quote(line)}` : ""}.`;
}

function draftThought({ thought }: Turn): string {
  const prose = thought
    .split("```")
    .filter((_, position) => position % 2 === 0)
    .join("\n");
  // A thought reaches its decision at the end.
  const sentences = quotableLines(prose)
    .flatMap((line) => line.split(/(?<=[a-z)`][.!?])\s+/))
    .slice(-2);
  if (sentences.length > 0)
    return sentences.map((sentence) => shorten(sentence, MAX_SENTENCE_LENGTH)).join(" ");
  return thought.trim()
    ? "The reason given for this step is not prose."
    : "No reason was recorded for this step.";
}

function draftAct(turn: Turn, tags: Tag[]): string {
  const commands = commandsRun(turn);
  const named = commands[0] && describeCommand(commands[0]);
  const others = commands.length > 1 ? ` and ${plural(commands.length - 1, "more command")}` : "";
  return `${operationOf(tags)} with ${named ?? "the command below"}${others}.`;
}

/** Shell text by its first line, and a call with JSON arguments by its tool and what it acts on. */
function describeCommand(command: Command): string | undefined {
  const { tool, text, shell } = command;
  if (shell || !jsonArguments(text.slice(tool.length))) return asCode(text);
  const { action, given } = callOf(command);
  const argument = (names: string): string | undefined =>
    asCode(
      names
        .split(" ")
        .map((name) => given[name])
        .find((value) => typeof value === "string") ?? "",
    );
  const name = asCode(action === tool.toLowerCase() ? tool : action);
  const [sought, file] = [argument("pattern regex query search_term"), argument(PATH)];
  return (
    name &&
    [name, sought && `for ${sought}`, file && `${sought ? "in" : "on"} ${file}`].filter(Boolean).join(" ")
  );
}

function asCode(text: string): string | undefined {
  const [line] = quotableLines(text);
  return line && `\`${shorten(line.replace(/^`+|`+$/g, ""), MAX_QUOTATION_LENGTH)}\``;
}

function quotableLines(text: string): string[] {
  const lines = text.split("\n").map((line) => stripVTControlCharacters(line.slice(0, 2000)).trim());
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line) && !breaksProtocol(line));
}

function quote(line: string): string {
  return `"${shorten(line, MAX_QUOTATION_LENGTH)}"`;
}

/** Cuts between words where it can, since half a number or path would be a new one. */
function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const lastSpace = text.lastIndexOf(" ", limit);
  return `${text.slice(0, lastSpace > 0 ? lastSpace : limit)}…`;
}
