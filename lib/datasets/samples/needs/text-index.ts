import { stripVTControlCharacters } from "node:util";
import { exactFinders } from "../../../checks/record/look-up";
import { commandText } from "../../../checks/record/moment";
import { Passage } from "../../../checks/record/passage";
import type { Specific } from "../../../checks/text/specifics";
import type { SampleContent } from "../sample";
import { termsOf } from "./terms";

/** Part of a turn's observation, or with no `message`, its command. Turn 0 is what every sample opens with. */
export interface Place {
  turn: number;
  message: number | null;
  start: number;
  end: number;
}

/** `exact` is code, whose signs and case matter. `line` is a line number at the start of a listing's line. */
export interface Sought {
  kind: Specific["kind"] | "exact" | "line";
  text: string;
}

/** Some scaffolds keep outputs as JSON, where a line break is two characters. */
export const LINE_BREAK = /\n|\\n/g;

/** A long line is indexed in overlapping parts, so that any text of `MAX_SOUGHT_LENGTH` lies whole in one. */
const PART_LENGTH = 400;
const MAX_SOUGHT_LENGTH = 160;
const NUMBERED = /^\s*(\d+)(?:[\s:|→-]|$)|^[^\s:]+[:-](\d+)[:-]/;
const NOWHERE = { turnIndex: 0, part: "observation", message: 0 } as const;

// eslint-disable-next-line no-control-regex -- a colour code starts with one of these two characters
const NEEDS_CLEANING = /[\x1b\x9b]|\\[tr]/;
const cleaned = (text: string): string => stripVTControlCharacters(text).replace(/\\[tr]/g, " ");
/** Quoting and escaping differ between a file and a command that names its text. */
const squeezed = (text: string): string => text.replace(/[\s\\"']+/g, "");

interface Line extends Place {
  text: string;
  /** Each is made when a look-up first reads the line. */
  passage: Passage | undefined;
  code: string | undefined;
}

function addTo<Key>(lists: Map<Key, number[]>, key: Key, line: number): void {
  const lines = lists.get(key);
  if (!lines) lists.set(key, [line]);
  else if (lines[lines.length - 1] !== line) lines.push(line);
}

/** Every line that the agent saw or typed, in order and by its words, so that a look-up reads few of them. */
export class TextIndex {
  private readonly lines: Line[] = [];
  private readonly linesWith = new Map<number, number[]>();
  /** By the number that a listing gives them. */
  private readonly listed = new Map<string, number[]>();
  private readonly found = new Map<string, number[]>();
  /** By turn: how many lines came before its reply. */
  private readonly seenBy: number[] = [];

  constructor({ system, task, tools, turns }: SampleContent) {
    this.add([system, task, tools].join("\n"), 0, 0);
    for (const turn of turns) {
      turn.observation.forEach(({ text }, message) => this.add(text, turn.index, message));
      this.seenBy[turn.index] = this.lines.length;
      this.add(commandText(turn), turn.index, null);
    }
  }

  /** The numbers of the lines that hold it, in order. */
  find({ kind, text }: Sought): number[] {
    const key = `${kind} ${text}`;
    const lines = this.found.get(key) ?? this.search({ kind, text });
    this.found.set(key, lines);
    return lines;
  }

  countSeenBy(turn: number): number {
    return this.seenBy[turn] ?? 0;
  }

  /** From one line to another of the same message, with a line more on each side. */
  placeOf(first: number, last = first): Place {
    const { turn, message } = this.line(first);
    const widened = (line: number, by: number) =>
      this.line(this.areTogether(line, line + by) ? line + by : line);
    return { turn, message, start: widened(first, -1).start, end: widened(last, 1).end };
  }

  /** Whether two lines are of the same message or command. */
  areTogether(one: number, other: number): boolean {
    const [a, b] = [this.lines[one], this.lines[other]];
    return a?.turn === b?.turn && a?.message === b?.message;
  }

  private line(number: number): Line {
    const line = this.lines[number];
    if (!line) throw new RangeError(`There is no line ${number}.`);
    return line;
  }

  private search({ kind, text: given }: Sought): number[] {
    if (kind === "line") return this.listed.get(given) ?? [];
    const text = cleaned(given).trim().slice(0, MAX_SOUGHT_LENGTH);
    const terms = termsOf(text);
    // Code, or what was cut short, may begin or end inside a word.
    const whole = terms.length > 2 ? terms.slice(1, -1) : terms;
    const lists = (kind === "exact" || given.length > MAX_SOUGHT_LENGTH ? whole : terms).map(
      (term) => this.linesWith.get(term) ?? [],
    );
    const [rarest = []] = lists.sort((one, other) => one.length - other.length);
    if (rarest.length === 0) return [];
    if (kind === "exact") {
      const code = squeezed(text);
      return this.linesWhere(rarest, (line) => (line.code ??= squeezed(line.text)).includes(code));
    }
    const finders = exactFinders({ kind, text });
    return this.linesWhere(rarest, (line) =>
      finders.some((find) => find((line.passage ??= new Passage(line.text, NOWHERE)))),
    );
  }

  private linesWhere(numbers: number[], test: (line: Line) => boolean): number[] {
    return numbers.filter((number) => test(this.line(number)));
  }

  private add(text: string, turn: number, message: number | null): void {
    const needsCleaning = NEEDS_CLEANING.test(text);
    let start = 0;
    for (const { index: end, 0: lineBreak } of `${text}\n`.matchAll(LINE_BREAK)) {
      for (
        let at = start;
        at === start || at + MAX_SOUGHT_LENGTH < end;
        at += PART_LENGTH - MAX_SOUGHT_LENGTH
      ) {
        const until = Math.min(end, at + PART_LENGTH);
        const raw = text.slice(at, until);
        const part = needsCleaning ? cleaned(raw) : raw;
        const numbered = at === start && message !== null && NUMBERED.exec(part);
        const number = numbered && (numbered[1] ?? numbered[2]);
        if (number) addTo(this.listed, number, this.lines.length);
        for (const term of termsOf(part)) addTo(this.linesWith, term, this.lines.length);
        this.lines.push({
          turn,
          message,
          start: at,
          end: until,
          text: part,
          passage: undefined,
          code: undefined,
        });
      }
      start = end + lineBreak.length;
    }
  }
}
