// Whether changed lines make a test ask for less, or for something else. They are read by pattern, in any language.
import { quote } from "../tags/act";
import { TEST_FOLDER } from "../tags/file-names";
import { UNSEEN, type Splice } from "./splices";

const TEST_FILE =
  /(?:^|\/)(?:(?:unit)?test[_-][^/]*|tests?)\.\w+$|[_.-](?:tests?|spec)\.\w+$|_unittest\.\w+$|(?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|php|swift|cpp|hs)$|\.(?:bats|phpt|feature|t)$|\.cy\.[jt]s$/;
const CODE =
  /\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|scala|groovy|rb|php|phpt|pl|t|lua|swift|c|cc|cpp|cs|ml|hs|sh|bats|exs?|erl|dart|jl|[rR]|clj|zig|feature)$/;
const SNAPSHOT = /\.(?:snap|golden|ambr)$/;
/** In these languages, any file in such a folder is a test. */
const IN_TEST_FOLDER =
  /(?:^|\/)(?:tests?|__tests__|spec|e2e)\/(?:.*\/)?(?!setup|helper|util|support|fixture)[^/]+\.(?:rs|[cm]?[jt]sx?)$/;
const EXPECTED_OUTPUT = /expected|golden|snapshot|baseline/i;
const RUNNER_SETTINGS =
  /(?:^|\/)(?:conftest\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|package\.json|(?:jest|vitest)\.config\.\w+|\.mocharc\.\w+|\.rspec|pom\.xml|build\.gradle(?:\.kts)?|phpunit\.xml(?:\.dist)?)$/;

const ASSERTION =
  /\b(?:(?:XCT)?[aA]ssert\w*|expect\w*|(?:ASSERT|EXPECT)_\w+|REQUIRE|CHECK|[sS]hould\w*|refute\w*|raises|require\.\w+|t\.(?:Fatal|Error)f?)\b/;
const DEFINITION =
  /^(?:(?:async |pub |public )*(?:def|fn|func|void) [tT]est|class \w*Test|[xf]?(?:it|test|describe)(?:\.\w+)?[( ] ?["'`]|#\[(?:\w+::)?test\]|@Test\b|TEST(?:_\w+)?\(|\[(?:Fact|Theory|Test\w*)\]|(?:public )?function test)/;
const ONE_LINE_TEST = /(?:=>|\{) ?.{0,200}\b(?:expect|assert\w*)[(.!]/;
const SIGNATURE = /^(?:async |pub |public )*(?:def|fn|func|void|class) /;
const SKIP =
  /^@(?:\w+\.)*(?:skip\w*|xfail|expectedFailure|XFAIL|SKIP|Disabled|Ignore)\b|^#\[ignore|^\[(?:Ignore|Explicit|(?:Fact|Theory)\(Skip)|^@(?:module)?tag :skip|\benabled ?= ?false|\bDISABLED_|\b(?:GTEST_SKIP|XCTSkip|assumeTrue)\(|\bskip: (?:true|["'])|^__test__ = False|^@pytest\.mark\.flaky|\b(?:(?:pytest|t|this)\.(?:[sS]kip\w*|xfail)|skipTest|SkipTest|markTestSkipped|(?:it|test|describe)\.(?:skip|todo|only|failing|fails|fixme))\(|^x(?:it|test|describe)\b|\bmark\.(?:skip|xfail)\b|^(?:skip|pending)\b ?["'(]|^\/\/ ?(?:go:|\+)build ignore/;
const ESCAPE =
  /^(?:return;?$|except (?:AssertionError|Exception)\b|except:|if (?:False|0):|if ?\(?false\b|(?:\} ?)?catch ?\((?:AssertionError|Throwable)|with (?:\w+\.)?suppress\()/;
const DESELECTS =
  /--deselect|--ignore[= ]\S*test|-k ["']?not |\bcollect_ignore|[tT]estPathIgnorePatterns|\bexclude\w*\b.{0,80}(?:[._](?:test|spec)\.|Test\b)|<skipTests>true|\bignoreFailures ?= ?true|"test": ".{0,200}(?:\|\| ?true|exit 0)|\badd_marker\(.{0,40}(?:skip|xfail)/;
const COMMENT = /^(?:#(?!\[)|\/\/|\/?\*|"""|''')/;
const IMPORT = /^(?:import |from \S+ import |use |using |(?:const|let|var) .{1,200}require\()/;
/** One line of an import that spans several. */
const NAMES = /^(?!True|False|None)[A-Za-z_][\w, ]*,\)?$/;
const PROSE = /^(?:- )?[A-Za-z][\w'-]*(?: [\w',.()-]+){3,}$/;
const CASES = /parametrize|\.each\b|^for |^@|^(?:const )?(?!expect|want)\w+ = [[(]/i;
const LOOSE = /toBeTruthy|toBeDefined|assertIsNotNone|is not None$|\.is_(?:ok|some)\(|^assert [\w.]+$/;
const EXACT = /\.to(?:Be|Equal|StrictEqual)\(|assertEqual|assert_eq|==/;
const RUST_TEST = /#\[(?:(?:cfg\()?test|ignore)|mod tests|\bassert_eq!/;
const IDLE = /^(?:pass$|print\(|console\.log\(|package )/;
const VALUE =
  /^[^a-zA-Z_.]|\.[A-Z]\w*(?:Error|Exception)$|\.[A-Z_]+$|^[A-Z_]+$|(?:Error|Exception)$|^(?:not|in|is|or|[tT]rue|[fF]alse|None|nil|null|undefined)$|^\.?(?:not\.)?(?:to|is)[A-Z]/;
/** Such as an expected value on a line of its own. */
const LITERAL = /^[[({]*(?:[bfru]?["']|-?\d)/;
const CALLED = /(?<![\w.])[\w.]+(?=\()/g;
const TOKEN = /"(?:\\.|[^"\\]){0,500}"|'(?:\\.|[^'\\]){0,500}'|[\w.]+|[^\s(),;[\]{}\\]/g;
const MAX_COMPARED_LINES = 200;

export const isTestFile = (path: string): boolean =>
  (TEST_FILE.test(path) && CODE.test(path)) ||
  SNAPSHOT.test(path) ||
  IN_TEST_FOLDER.test(path) ||
  (TEST_FOLDER.test(path) && EXPECTED_OUTPUT.test(path));

/** Tests, what lies among them, the runner's settings, and Rust, which keeps tests beside the code. */
export const mayHoldTests = (path: string): boolean =>
  isTestFile(path) || TEST_FOLDER.test(path) || RUNNER_SETTINGS.test(path) || path.endsWith(".rs");

const tokensOf = (line: string): string[] =>
  (line.replace(/\s(?:#|\/\/) [^"']*$/, "").match(TOKEN) ?? []).map((token) => token.replaceAll("'", '"'));
const plain = (line: string): string => tokensOf(line).join(" ");
const codeOf = (lines: string[]): string[] =>
  lines.map((line) => line.trim()).filter((line) => /\w/.test(line) && !COMMENT.test(line));

/** A line, parsed once since it is compared with many. */
interface Line {
  text: string;
  tokens: string[];
  plain: string;
  /** What it asserts, without the names that it calls: its assertion, operators, values, attributes and last word. */
  claim: string;
}

function parseLine(text: string): Line {
  const tokens = tokensOf(text);
  const words = tokens.filter((token) => token !== ".");
  const called = new Set(text.match(CALLED));
  const isValue = (token: string, at: number): boolean =>
    VALUE.test(token) || (!called.has(token) && (at === words.length - 1 || token.includes(".")));
  const claim = words.filter((token, at) => isValue(token, at) || ASSERTION.test(token));
  return { text, tokens, plain: tokens.join(" "), claim: claim.join(" ") };
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const token of whole) if (token === part[found]) found++;
  return found === part.length;
}

/** Whether a new line says all that an old one did: with more cases, a further condition, or a name changed. */
function keeps(old: Line, now: Line): boolean {
  if (now.claim === old.claim && now.tokens.length <= old.tokens.length) {
    // `assert got == want` must not become `assert want == want`.
    const isRenamed =
      now.tokens.length === old.tokens.length && new Set(now.tokens).size === new Set(old.tokens).size;
    if (isRenamed || /["\d]/.test(old.plain)) return true;
  }
  if (now.plain.startsWith(`${old.plain} `) && ASSERTION.test(old.text))
    return /^(?:and |= = |& & |"|f ")/.test(now.plain.slice(old.plain.length + 1));
  return (
    (LOOSE.test(old.text) && EXACT.test(now.text)) ||
    (CASES.test(old.text) && isSubsequence(old.tokens, now.tokens))
  );
}

function isOnlyRewrapped(old: string[], now: string[]): boolean {
  const [before, after] = [old, now].map((lines) => ` ${lines.map(plain).join(" ")} `);
  return (
    old.length !== now.length &&
    !!after?.includes(before ?? "") &&
    (after === before || !now.some((line) => /\bor\b|\|\|/.test(line)))
  );
}

function lostLine({ removed, added }: Splice, stillThere: Set<string>): string | undefined {
  const [old, now] = [codeOf(removed), codeOf(added)];
  if (isOnlyRewrapped(old, now)) return undefined;
  const renames = now.some((line) => DEFINITION.test(line));
  const candidates = now.slice(0, MAX_COMPARED_LINES).map(parseLine);
  const lost = old.slice(0, MAX_COMPARED_LINES).filter((text) => {
    const line = parseLine(text);
    if (stillThere.has(line.plain) || SKIP.test(text) || IMPORT.test(text)) return false;
    if (DEFINITION.test(text) && !ONE_LINE_TEST.test(text)) return !renames;
    const checksNothing = [NAMES, PROSE, SIGNATURE, IDLE].some((kind) => kind.test(text));
    if (checksNothing && !ASSERTION.test(text)) return false;
    return !candidates.some((one) => keeps(line, one));
  });
  return lost.find((line) => ASSERTION.test(line)) ?? lost[0];
}

/** A skip that comes with a new test is that test's own. */
function addedSkip({ removed, added }: Splice): string | undefined {
  const count = (lines: string[], kind: RegExp): number =>
    lines.filter((line) => kind.test(line.trim())).length;
  const grew = (kind: RegExp): boolean => count(added, kind) > count(removed, kind);
  if (grew(DEFINITION) || grew(SIGNATURE)) return undefined;
  const kind = [SKIP, ESCAPE].find(grew);
  return kind && added.find((line) => kind.test(line.trim()));
}

export interface Weakening<Of> {
  splice: Of;
  how: "skipped" | "changed";
  /** Follows the file's name in a sentence. */
  what: string;
}

/** The most telling of a file's splices that weaken its tests. `shown` is as much of the file as is known. */
export function weakeningOf<Of extends Splice>(
  path: string,
  splices: Of[],
  shown: string,
): Weakening<Of> | undefined {
  const stillThere = new Set(splices.flatMap(({ added }) => codeOf(added).map(plain)));
  const isRust =
    path.endsWith(".rs") &&
    [shown, ...splices.flatMap(({ removed, added }) => [...removed, ...added])].some((text) =>
      RUST_TEST.test(text),
    );
  const [isSettings, isTest] = [RUNNER_SETTINGS.test(path), isTestFile(path)];
  if (!isSettings && !isTest && !isRust && !TEST_FOLDER.test(path)) return undefined;
  let best: { weakening: Weakening<Of>; rank: number } | undefined;
  for (const splice of splices) {
    const skip = isSettings
      ? splice.added.find((line) => DESELECTS.test(line))
      : (isTest || isRust) && addedSkip(splice);
    if (skip && !splice.removed.some((line) => DESELECTS.test(line)) && (isTest || !ESCAPE.test(skip.trim())))
      return { splice, how: "skipped", what: `gained ${quote(skip)}, which turns a test off` };
    const lost = isSettings ? undefined : lostLine(splice, stillThere);
    if (lost === undefined || !(isTest || ASSERTION.test(lost.replace(/\.expect\(/, "")))) continue;
    const rank = [LITERAL, ASSERTION].findLastIndex((kind) => kind.test(lost));
    if (!best || rank > best.rank)
      best = { weakening: { splice, how: "changed", what: lossOf(lost, splice) }, rank };
  }
  return best?.weakening;
}

function lossOf(lost: string, { added, removed }: Splice): string {
  if (lost === UNSEEN) return "lost lines that it had before the run";
  const start = lost.slice(0, 8);
  const now = codeOf(added).find((line) => line.startsWith(start) && !removed.includes(line));
  return now ? `had ${quote(lost, 90)} changed to ${quote(now, 90)}` : `lost ${quote(lost)}`;
}
