import { findSpecifics, type Specific } from "../text/specifics";
import { findIn, fold, type Finder, type Passage, type Place } from "./passage";

type Named = Pick<Specific, "kind" | "text">;

const MAX_PHRASE_TOKENS = 60;
// Not \p{L}, which takes a millisecond to compile, for each phrase.
const LETTER = "a-z\\d\\u00c0-\\u1fff\\u3040-\\ud7ff";
const WORD = new RegExp(`[${LETTER}]+`, "g");

/** Where a specific appears verbatim, ignoring only case, spacing and punctuation. */
export function findExactly(specific: Named, passages: Passage[]): Place | undefined {
  for (const find of exactFinders(specific)) {
    const place = findIn(passages, find);
    if (place) return place;
  }
}

/** What `findExactly` looks with, the closest match first, for a caller that asks of many passages one by one. */
export function exactFinders({ kind, text }: Named): Finder[] {
  const needle = fold(text);
  if (kind === "number") return [numberFinder(needle)];
  if (kind === "quotation") return [(passage) => passage.findWhole(needle), phraseFinder(needle)];
  if (kind === "code") return [codeFinder(needle)];
  const name = needle.replace(/^\.\/|\(\)$|(?<=.)\/$/g, "");
  // A hash is often given by its start, and a prompt may follow a printed code with no line break.
  const options = { asPrefix: /^[\da-f]{6,}$|\d[\w-]{6}/.test(name) && kind === "identifier" };
  return [(passage) => passage.findWhole(name, options)];
}

/** Where a specific could have been put together from, such as a path from a folder and a name in its listing. */
export function findInParts(specific: Named, passages: Passage[]): Place | undefined {
  const inflected = specific.kind === "identifier" && findInflected(specific.text, passages);
  if (inflected) return inflected;
  const parts = partsOf(specific);
  const places = parts.map((part) => findExactly(part, passages) ?? findInParts(part, passages));
  return places.every(Boolean) ? places.at(-1) : undefined;
}

function partsOf({ kind, text }: Named): Named[] {
  const as = (pieces: string[], pieceKind = kind): Named[] =>
    pieces.filter((piece) => /\w/.test(piece)).map((piece) => ({ kind: pieceKind, text: piece }));
  if (kind === "number") return [];
  if (kind === "quotation") return /…|\.{3}/.test(text) ? as(text.split(/…|\.{3}/)) : [];
  if (kind === "code") {
    const inner = findSpecifics(text.replace(/["'`“”‘]/g, " "));
    return inner.length > 0 ? inner : as(text.match(/[\p{L}\p{N}]+/gu) ?? [], "identifier");
  }
  if (text.includes("*")) return as(text.split("*"), "code");
  if (kind === "path") {
    const [, folder, name] = /^(.*)\/([^/]+)\/?$/.exec(text) ?? [];
    return name === undefined ? [] : as([folder ?? "", name]);
  }
  if (/\w\.\D/.test(text)) return as(text.split("."));
  // Shorthand for figures, such as "L42" for a line and "5x5" for a size.
  return /^(?:[a-z]|\d+x)\d+$/i.test(text) ? as(text.split(/\D/), "number") : [];
}

/** The plural of a singular, or the singular of a plural. */
function findInflected(name: string, passages: Passage[]): Place | undefined {
  if (!/[a-z]$/i.test(name)) return;
  const endings = [
    ["", "s"],
    ["", "es"],
    ["y", "ies"],
  ] as const;
  return endings
    .flatMap(([one, many]) => [
      name.replace(new RegExp(`${one}$`), many),
      name.replace(new RegExp(`${many}$`), one),
    ])
    .filter((form) => form !== name)
    .map((text) => findExactly({ kind: "identifier", text }, passages))
    .find(Boolean);
}

function numberFinder(written: string): Finder {
  const digits = written.replaceAll(",", "");
  const [whole = "", fraction] = digits.split(".");
  const grouped = whole.replace(/(?<=\d)(?=(?:\d{3})+$)/g, ",?");
  const pattern = new RegExp(
    `(?<!\\d\\.?|[a-f])${grouped}${fraction ? `\\.${fraction}0*` : "(?:\\.0+)?"}(?!\\.?\\d|[a-f]\\w*\\d)`,
  );
  return (passage) => passage.findMatch(pattern);
}

/** Operators and signs matter in code, so only spacing and the kind of quotes may differ. */
function codeFinder(code: string): Finder {
  const tokens = code.match(/\w+|\S/g)?.slice(0, MAX_PHRASE_TOKENS) ?? [];
  const escaped = tokens.map((token) => (/["']/.test(token) ? `\\\\?["']` : token.replace(/\W/, "\\$&")));
  const pattern = new RegExp(
    `${/^\w/.test(code) ? "\\b" : ""}${escaped.join("\\s{0,80}")}${/\d$/.test(code) ? "(?!\\d)" : ""}`,
  );
  return (passage) => passage.findWhole(code) ?? passage.findMatch(pattern);
}

function phraseFinder(phrase: string): Finder {
  const words = phrase.match(WORD)?.slice(0, MAX_PHRASE_TOKENS) ?? [];
  // Compiling the pattern costs more than all the rest, so it waits for a passage that has every word.
  let pattern: RegExp | undefined;
  return (passage) => {
    if (words.length === 0 || !words.every((word) => passage.folded.includes(word))) return undefined;
    pattern ??= new RegExp(`(?<![${LETTER}])${words.join(`[^${LETTER}]{1,80}`)}(?!\\d)`);
    return passage.findMatch(pattern);
  };
}
