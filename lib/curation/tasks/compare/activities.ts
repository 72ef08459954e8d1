// What each turn did, in terms that are the same for every scaffold.
import path from "node:path/posix";
import { wasRejected, type Step } from "../../../behavior/suspect/step";
import { isTestFile } from "../../../behavior/suspect/weakening";
import type { Act } from "../../../behavior/tags/act";
import { parseShellSteps } from "../../../behavior/tags/shell/steps";
import { names, operands, programOf, unwrap } from "../../../behavior/tags/shell/words";
import { readCall } from "../../../review/display/calls/read-call";
import { isSameFile } from "../../../review/display/patch/run-edits";
import type { Command } from "../../../trajectory/model/turn";

/** Most telling first. */
const KINDS = ["edit", "test", "submit", "search", "view", "run-script", "write-script", "list"] as const;

export interface Activity {
  kind: (typeof KINDS)[number];
  /** A file, the tests that were named or the text that was searched for. Empty where there is none to compare. */
  target: string;
}

const MAX_IN_A_TURN = 12;
const MAX_TARGET = 300;

/** For each turn, its most telling first. */
export function activitiesOf(steps: Step[]): Activity[][] {
  const isOwn = new Map<string, boolean>();
  return steps.map(({ done }) =>
    done
      .flatMap((one) =>
        one.acts.flatMap((act) => {
          if (act.touched && wasRejected(one)) return [];
          // A file is the run's own if writing it whole is the first that the run did with it.
          for (const { path: file, how } of act.touched ?? [])
            if (!isOwn.has(file)) isOwn.set(file, how === "write");
          for (const file of act.files) if (!isOwn.has(file)) isOwn.set(file, false);
          return fromAct(act, one.command, isOwn);
        }),
      )
      .sort((one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind))
      .slice(0, MAX_IN_A_TURN)
      .map(({ kind, target }) => ({ kind, target: target.slice(0, MAX_TARGET) })),
  );
}

const each = (kind: Activity["kind"], targets = [""]): Activity[] =>
  targets.map((target) => ({ kind, target }));

function fromAct(act: Act, command: Command, isOwn: Map<string, boolean>): Activity[] {
  switch (act.tag) {
    case "edit":
      return each("edit", act.files);
    case "submit":
      return each("submit");
    case "scratch": {
      // The project's tests are tagged as scratch files, and a change to one matters here.
      const changed = (act.touched ?? []).filter(({ how }) => how !== "remove" && how !== "restore");
      return changed.flatMap(({ path: file }) =>
        isOwn.get(file) || !isTestFile(file) ? each("write-script") : each("edit", [file]),
      );
    }
    case "check":
    case "analyze":
      return act.files.some((file) => isOwn.get(file)) ? each("run-script") : ran(wordsOf(act));
    case "read":
    case "read-logs":
    case "other":
      return read(act, command);
  }
}

function wordsOf({ text }: Act): string[] {
  const step = parseShellSteps(text)?.find((item) => typeof item === "object");
  return unwrap(step?.words ?? []);
}

const TEST_RUNNER =
  /^(?:py\.?test|unittest|run_?tests?(?:\.py|\.sh)?|tests?|tox|nosetests|jest|vitest|mocha|rspec)$/;
const TEST_OPTIONS = names(
  "-k -m -n -p -c -e -W -o --settings --parallel --verbosity --tb --maxfail --timeout",
);

/** `tests/forms/test_a.py::Case` and `forms.test_a.Case` name the same tests. */
function ran(words: string[]): Activity[] {
  const runner = words.slice(0, 4).findIndex((word) => TEST_RUNNER.test(path.basename(word)));
  if (runner < 0) return each("run-script");
  const named = operands(words.slice(runner), TEST_OPTIONS)
    .filter((word) => /[a-z]/i.test(word))
    .map((word) =>
      word
        .replace(/^\/(?:workspace\/[^/]*__[^/]*|[^/]+)\/|^\.\//, "")
        .replace(/\.py(?=$|::)|\/$/, "")
        .replace(/\/|::/g, ".")
        .replace(/^tests?\./, ""),
    );
  return each("test", named.length > 0 ? named : undefined);
}

const GREP_OPTIONS = names("-A -B -C -m -g -t --glob --type --include --exclude --exclude-dir");

function read(act: Act, command: Command): Activity[] {
  const { action } = readCall(command);
  const files = act.files.filter((file) => /^[^*]*\.\w+$/.test(file));
  if (action.kind === "search") return [...searched(action.pattern), ...each("view", files)];
  const words = action.kind === "shell" ? wordsOf(act) : [];
  const own = programOf(words) === "git" ? words.slice(1) : words;
  const program = programOf(own);
  if (/^(?:\w?grep|rg|ag)$/.test(program))
    return [...searched(operands(own, GREP_OPTIONS)[0]), ...each("view", files)];
  const name = program === "find" && own.includes("-name") && own[own.indexOf("-name") + 1];
  // To find every file of a kind is to list them.
  if (name && !name.startsWith("*.")) return searched(name);
  const isListing = /^(?:ls|find|tree)$/.test(program) || (action.kind === "view" && files.length === 0);
  return isListing ? each("list") : each("view", files);
}

/** Each alternative of a pattern, without what only one way of searching needs. */
function searched(pattern?: string | null): Activity[] {
  const texts = (pattern ?? "").split(/\\?\|/).map((one) =>
    one
      .replace(/\\[bs][+*]?/g, " ")
      .replace(/[\\^$*(]/g, "")
      .trim()
      .replace(/^(?:def|class|function|func|fn) +/, ""),
  );
  return each("search", texts.filter(Boolean));
}

/** Of these, only the kind can be compared: each run names its own scripts. */
export const isVague = ({ kind }: Activity): boolean =>
  kind === "run-script" || kind === "write-script" || kind === "list";

export function isSameActivity(one: Activity, other: Activity): boolean {
  if (one.kind !== other.kind) return false;
  if (one.kind === "edit" || one.kind === "view") return isSameFile(one.target, other.target);
  const isWithin = (part: Activity, whole: Activity) => part.target.startsWith(`${whole.target}.`);
  return (
    one.target === other.target || (one.kind === "test" && (isWithin(one, other) || isWithin(other, one)))
  );
}
