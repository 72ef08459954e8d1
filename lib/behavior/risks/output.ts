import { stripVTControlCharacters } from "node:util";
import { clipText } from "../../platform/text/clip";
import type { TurnBehavior } from "../../trajectory/model/behavior";
import { unwrapOutput } from "../../trajectory/model/output";
import type { Message } from "../../trajectory/model/turn";
import { quote, type Act } from "../tags/act";

/** Errors are printed at an output's start or end, so the middle of a huge one is skipped. */
const MAX_SEARCHED_CHARACTERS = 40_000;
const MAX_SEARCHED_LINE_LENGTH = 400;

const SYNTAX_ERROR =
  /^(?:E +|Sorry: |\w+: |- E999 )?(?:SyntaxError|IndentationError|TabError)(?::| \()(?!.*JSON)|: E999 |: (?:error: expected\b|syntax error\b)|\berror TS1\d{3}:|^error: expected\b|^(?:PHP )?Parse error:/;
const NON_JSON =
  /^[\w.]*JSONDecodeError: Expecting value: line 1 column 1\b|invalid character '.{1,4}' looking for beginning of value|Failed to decode JSON|^SyntaxError: Unexpected token .*JSON|did not return a valid response/;
const ERROR_PAGE = /<title>(?:5\d\d [A-Z]|Error response)/i;
const ERROR_STATUS = /^[< ]{0,2}HTTP\/[\d.]{1,3} 5\d\d\b|\bERROR 5\d\d:/;
const ASKS_SERVER = /\b(?:curl|wget)\b/;
const FAILURE =
  /^(?:Traceback \(most recent|FAILED\b|FAIL\b|ERROR[: ]|--- FAIL|panic: |npm (?:ERR!|error)|make.{0,10}: \*\*\*|error(?:\[\w+\])?: |(?:E +)?[\w.]*(?:Error|Exception): )|\b[1-9]\d* (?:failed|failing)\b|\b[1-9]\d* errors? in\b|BUILD FAIL|: error\b|\berror TS\d|command not found|No module named/;
/** Exit codes of a process that was killed, which is how a healthy server ends. */
const STOPPED = new Set([-1, 124, 130, 137, 143]);

export function linesOf(result: Message[]): string[] {
  return result
    .filter(({ notice }) => !notice)
    .flatMap((message) => clipText(unwrapOutput(message).body, MAX_SEARCHED_CHARACTERS).split("\n"))
    .map((line) => stripVTControlCharacters(line.slice(0, MAX_SEARCHED_LINE_LENGTH)).trimEnd());
}

/** Only what ran or changed code can show a fault in it. Reading a file shows whatever the file says. */
export function outputRisks(acts: Act[], lines: string[]): TurnBehavior["risks"] {
  const checks = acts.filter(({ tag }) => tag === "check");
  const onlyReads =
    acts.length > 0 && acts.every(({ tag }) => tag === "read" || tag === "read-logs" || tag === "submit");
  const asksServer = checks.some(({ text }) => ASKS_SERVER.test(text));
  const syntax = onlyReads ? undefined : lines.find((line) => SYNTAX_ERROR.test(line));
  const reply =
    checks.length > 0
      ? lines.find((line) => NON_JSON.test(line) || (asksServer && ERROR_PAGE.test(line)))
      : undefined;
  return [
    ...(syntax
      ? [{ risk: "syntax-error", evidence: `The output shows ${quote(syntax, 170)}.` } as const]
      : []),
    ...(reply
      ? [{ risk: "non-json-reply", evidence: `The output shows ${quote(reply, 170)}.` } as const]
      : []),
  ];
}

const TOOL_ERROR =
  /^(?:ERROR:|<tool_use_error>|No replacement was performed|Your proposed edit has introduced)/;

/** By its return code, or where there is none by its output. */
export function hasFailed(result: Message[], lines: string[]): boolean {
  const code = result.find(({ returnCode }) => returnCode !== null)?.returnCode ?? null;
  if (code !== null) return code !== 0;
  return lines.slice(0, 3).some((line) => TOOL_ERROR.test(line) || FAILURE.test(line));
}

export const isFailureLine = (line: string): boolean => FAILURE.test(line) || SYNTAX_ERROR.test(line);

export function failureLine(lines: string[]): string | undefined {
  return lines.findLast(isFailureLine);
}

/**
 * How a command's last check failed, if it did. `endsCommand` means that nothing after the check could have set the
 * exit code.
 */
export function failureOf(
  check: Act,
  endsCommand: boolean,
  result: Message[],
  lines: string[],
): string | undefined {
  const code = check.codeHidden
    ? null
    : (result.find(({ returnCode }) => returnCode !== null)?.returnCode ?? null);
  // curl returns 0 whatever the server answers.
  const page =
    ASKS_SERVER.test(check.text) && lines.find((one) => ERROR_PAGE.test(one) || ERROR_STATUS.test(one));
  if (page) return `printed ${quote(page, 80)}`;
  if (code === 0) return undefined;
  const line = failureLine(lines);
  if (line) return `printed ${quote(line, 80)}`;
  return code !== null && endsCommand && !STOPPED.has(code) ? `returned ${code}` : undefined;
}
