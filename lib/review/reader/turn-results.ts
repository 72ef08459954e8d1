import { z } from "zod";
import { failureLine, hasFailed, linesOf } from "../../behavior/risks/output";
import { db } from "../../platform/db/client";
import { TAGS, type Tag } from "../../trajectory/model/behavior";
import { messageSchema, type Message } from "../../trajectory/model/turn";
import { readTestResult, type TestResult } from "../display/test-result";

export interface TurnRange {
  from: number;
  to: number;
}

/** How a turn's commands went. */
export interface TurnResult {
  turnIndex: number;
  /** A command failed, or a test did. */
  failed: boolean;
  isCheck: boolean;
  tests: TestResult | null;
}

/** An error comes at an output's start, and a test summary at its end. */
const MAX_END_CHARACTERS = 4000;

const rowSchema = z.object({
  turnIndex: z.number(),
  tags: z.array(z.enum(TAGS)),
  result: z.array(messageSchema),
});

/**
 * In turn order. Only the ends of each output leave the database, so a whole run can be read this way. One that is
 * wrapped in JSON comes whole, since its ends would not parse.
 */
export async function loadResults(trajectoryId: string, { from, to }: TurnRange): Promise<TurnResult[]> {
  const rows = await db().$queryRaw`
    SELECT b."turnIndex", b.tags, (
      SELECT coalesce(jsonb_agg(message || jsonb_build_object('text', CASE
        WHEN length(text) <= ${2 * MAX_END_CHARACTERS}::int OR starts_with(text, '{"output":') THEN text
        ELSE left(text, ${MAX_END_CHARACTERS}::int) || E'\n' || right(text, ${MAX_END_CHARACTERS}::int) END) ORDER BY place), '[]')
      FROM jsonb_array_elements(coalesce(
          (SELECT observation FROM "Turn" WHERE "trajectoryId" = b."trajectoryId" AND index = b."turnIndex" + 1),
          (SELECT closing FROM "TrajectoryText" WHERE "trajectoryId" = b."trajectoryId")
        )) WITH ORDINALITY listed (message, place), LATERAL (SELECT message->>'text' AS text OFFSET 0) own
    ) AS result
    FROM "TurnBehavior" b WHERE b."trajectoryId" = ${trajectoryId} AND b."turnIndex" BETWEEN ${from} AND ${to} ORDER BY 1`;
  return z
    .array(rowSchema)
    .parse(rows)
    .map(({ turnIndex, tags, result }) => {
      const isCheck = tags.includes("check");
      // A log that was only read may show any earlier run.
      const tests = isCheck ? readTestResult(linesOf(result).join("\n")) : null;
      const hasError = tags.length > 0 && result.some((message) => isFailure(message, tags, tests));
      return { turnIndex, failed: hasError || tests?.status === "failed", isCheck, tests };
    });
}

/** A blank line, or a remark that OpenHands or pi adds to a result. */
const NO_OUTPUT = /^(?:\[.*\]|\(no output\)|Command exited with code 1)?$/;
/** Pyright's summary. */
const TYPE_ERRORS = /^[1-9]\d* errors?, \d+ warnings?/;
const NEVER_RAN = /: (?:No module named \S+|command not found)$/;

function isFailure(message: Message, tags: Tag[], tests: TestResult | null): boolean {
  const lines = linesOf([message]);
  // That is how a search says that it found nothing.
  const isEmptySearch =
    message.returnCode === 1 && lines.every((line) => NO_OUTPUT.test(line)) && tags.includes("read");
  if (message.notice || isEmptySearch) return false;
  if (hasFailed([message], lines)) return true;
  // Tests that pass may log errors, and a file that was read may hold any.
  if (tests || !tags.includes("check")) return false;
  if (message.returnCode === null && !tags.includes("read"))
    return failureLine(lines) !== undefined || lines.some((line) => TYPE_ERRORS.test(line));
  // A pipe to `head` or `tail` hides the exit code.
  return NEVER_RAN.test(lines.findLast((line) => !NO_OUTPUT.test(line)) ?? "");
}
