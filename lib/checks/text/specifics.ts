export type SpecificKind = "quotation" | "code" | "path" | "identifier" | "number";

/** A number, path, name or quotation, which can be looked up in the trajectory. */
export interface Specific {
  kind: SpecificKind;
  text: string;
  start: number;
  end: number;
}

// Per part of a rewrite. Each unseen one costs a pass over the whole trajectory.
const MAX_SPECIFICS = 60;

// What has a space at both ends lies between two code spans, the first of which ran over several lines.
const QUOTED =
  /`(?![.,;:)]? [^`\n]{0,400} `)([^`\n]{1,400})`|"([^"\n]{1,400})"|“([^”\n]{1,400})”|(?<![\w)\]}'])['‘](\S(?:[^'’\n]{0,200}\S)?)['’](?!\w)/;
const TOKEN = /(?:~?\/|\.{1,2}\/?|@|--)?[\w$*](?:[\w$*@/-]|\.(?=[\w*/])|(?<=\d),(?=\d{3}\b)){0,300}(?:\(\))?/;
// Most of a text is plain words, so a run of them is passed over in one match.
const PLAIN_WORDS = /(?:[A-Za-z][a-z]{0,40}[,.]? ){1,100}/;
const PIECE = new RegExp(`${QUOTED.source}|${PLAIN_WORDS.source}|${TOKEN.source}`, "g");

const FILE_NAME =
  /[\w*-]\.(?:py[xi]?|[cm]?[jt]sx?|jsonl?|go|rs|java|kt|rb|php|lua|[ch](?:pp|c)?|cs|sh|html?|s?css|vue|sql|toml|cfg|ini|conf|ya?ml|xml|md|rst|txt|[ct]sv|log|db|lock|patch|diff|bak|backup|ipynb|red)$/i;
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;
const NUMBER = /^\d[\d,]*(?:\.\d+)?/;
const WITH_UNIT = /^\d[\d,]*(?:\.\d+)?(?:m?s|[kmg]b?|x|px|st|nd|rd|th)?$/i;
const CODE_LIKE =
  /[_$]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w{2}\.\w|\(\)$|^--|^@|[a-zA-Z]\d|\d[a-zA-Z.]|^[A-Z]{8,}$/;

// Names that anyone in the field knows, and abbreviations.
const COMMON_KNOWLEDGE =
  /^(?:e\.g|i\.e|git(?:hub|lab)|(?:java|type)script|sqlite|mysql|postgresql|numpy|scipy|sympy|pytorch|macos|node\.js|utf-?8|md5|sha-?\d+|base64|python[23]|[23]d|ipv[46]|o\(\))$/i;

export const isFileName = (text: string): boolean => FILE_NAME.test(text);

/** The numbers, paths, identifiers and quotations in a text, in order. */
export function findSpecifics(text: string): Specific[] {
  const found: Specific[] = [];
  for (const match of text.matchAll(PIECE)) {
    const [whole, code, ...quotations] = match;
    const inner = code ?? quotations.find(Boolean);
    if (inner === undefined) found.push(...inToken(whole, match.index));
    else if (/[\p{L}\p{N}]/u.test(inner))
      found.push(specific(code === undefined ? "quotation" : kindOfCode(inner), inner, match.index + 1));
    if (found.length >= MAX_SPECIFICS) break;
  }
  return found;
}

function specific(kind: SpecificKind, text: string, start: number): Specific {
  return { kind, text, start, end: start + text.length };
}

function kindOfCode(code: string): SpecificKind {
  // Four plain words in a row are a message, even inside backticks.
  if (/Error: \w|(?:^| )[a-z]+ [a-z]+ [a-z]+ [a-z]+(?: |$)/.test(code)) return "quotation";
  if (!/^[\w$@./~*-]+(?:\(\))?$/.test(code)) return "code";
  if (/^\d+(?:\.\d+)?$/.test(code)) return "number";
  return code.includes("/") || isFileName(code) ? "path" : "identifier";
}

function inToken(raw: string, start: number): Specific[] {
  if (raw.endsWith(" ") || PLAIN_WORD.test(raw)) return [];
  // Asterisks at either end are Markdown's.
  const [, stars = "", token = ""] = /^(\*{2})?(.*?)[*-]*$/.exec(raw) ?? [];
  const at = start + stars.length;
  if (!/\w/.test(token) || COMMON_KNOWLEDGE.test(token)) return [];
  if (isFileName(token) || /^(?:~|\.{0,2})\/\w|\w\/$|\w\/[\w.-]+\/\w/.test(token))
    return /^[\d/]+$/.test(token) ? inPieces(token, at) : [specific("path", token, at)];
  if (WITH_UNIT.test(token)) return [specific("number", NUMBER.exec(token)?.[0] ?? token, at)];
  // A range, a score, "23-line" and "pass/fail" are several words. A flag or a code such as "AB-99-CD" is one.
  if (/[/-]/.test(token) && !/^(?:--|@)|^[A-Z]+-\w+-|^[a-z]+\d+-[a-z]/.test(token))
    return inPieces(token, at);
  return CODE_LIKE.test(token) || /^[A-Z]+-/.test(token) ? [specific("identifier", token, at)] : [];
}

function inPieces(token: string, start: number): Specific[] {
  return [...token.matchAll(/[^/-]+/g)].flatMap((piece) => inToken(piece[0], start + piece.index));
}
