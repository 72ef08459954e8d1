// Secrets that are recognised by where they appear: in a URL, a header or a program's arguments.
import { matchAt, type SecretMatch } from "./secret";
import { isDistinctive, isPlaceholder, looksRandom } from "./values";

interface Rule {
  kind: string;
  /** The secret is the first group that matched. Every repeat that can fail is bounded, which keeps a scan linear. */
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

const QUOTED = String.raw`"([^"\n]{1,256})"|'([^'\n]{1,256})'`;
const ARGUMENT = String.raw`(?:${QUOTED}|([^\s"'\x60;|&<>-][^\s"'\x60;|&<>]{0,255}))`;
const LATER_IN_COMMAND = String.raw`(?:[^\n|;&]|[|;&](?=[^\n"']{0,100}["'] -)|(?<=\\)\n|\n(?= +-)){0,300}?[ \t]`;

const argumentOf = (program: string, flag: string, value = ARGUMENT): Rule => ({
  kind: "password",
  pattern: new RegExp(String.raw`\b(?:${program})(?=[ \t])${LATER_IN_COMMAND}(?:${flag})${value}`, "dg"),
});

function isBasicCredential(value: string): boolean {
  return /^[ -~]*:[ -~]+$/.test(Buffer.from(value.slice(0, 400), "base64").toString("latin1"));
}

const RULES: Rule[] = [
  {
    kind: "password",
    // A password may hold `@`, `/` or an apostrophe, but a port is no password.
    pattern:
      /:\/\/[^\s/:"'<>[]{0,128}:(?!\d{1,5}[/?,])(?:((?:[^\s/"'<>`]|'(?=[\w!#$%&*@])){1,256})|((?:[^\s@"'<>`]|'(?=\w)){1,256}))@(?=[\w[${/%-])/dg,
    accepts: (value) => value !== "x-oauth-basic",
  },
  { kind: "password", pattern: /:([^\s:"'`]{1,128})@(?:tcp|unix)\(/dg },
  { kind: "token", pattern: /:\/\/([\w-]{16,256})(?::(?:x-oauth-basic)?)?@/dg, accepts: looksRandom },
  {
    kind: "authorization",
    pattern:
      /authorization["'\]]{0,2} {0,4}[:=,] {0,4}[bf]?["']?(?:bearer|basic|token|bot|api-?key) {1,4}([\w.~+/=|:-]{4,})/dgi,
    accepts: (value) =>
      !/^(?:[a-z]{1,7}|auth[a-z]+|credentials?)\.?$/i.test(value) || isBasicCredential(value),
  },
  {
    kind: "authorization",
    pattern: /\bbearer {1,4}([\w.~+/=|-]{11,}[\w=])/dgi,
    accepts: (value) => looksRandom(value) || (/\d/.test(value) && value.length >= 16),
  },
  { kind: "authorization", pattern: /\bBasic ([A-Za-z\d+/]{8,}={0,2})/dg, accepts: isBasicCredential },
  {
    kind: "cookie",
    pattern: /cookie["']?: [^\n]{0,300}?(?:sess|sid|auth|jwt)[\w.-]{0,20}=([\w.%+/=:-]{16,})/dgi,
    accepts: looksRandom,
  },
  { kind: "signature", pattern: /[?&](?:sig|signature|x-(?:amz|goog)-signature)=([\w%+/=-]{20,})/dgi },
  argumentOf(String.raw`(?:mysql|mariadb)[\w-]{0,12}`, "-p"),
  argumentOf("sshpass", "(?<=sshpass )-p ?"),
  argumentOf(String.raw`(?:docker|podman|helm registry|az|oc) login|mongo(?:sh|dump|restore)?|twine`, "-p "),
  {
    kind: "password",
    pattern: /\becho (?:-n )?["']?([^\s"']{1,256})["']? ?\|[^\n]{0,200}?(?:--password-stdin|sudo -S)/dg,
  },
  {
    kind: "password",
    pattern: /(?:auth ?= ?|BasicAuth)\(["'][^"'\n]{0,128}["'], ?["']([^"'\n]{1,256})["']\)/dg,
  },
  { kind: "password", pattern: /password is ["'`]?([a-z]{3,6}\d{1,4})["'`.,;]?(?!\S)/dgi },
  argumentOf("redis-cli", "-a "),
  argumentOf("sqlcmd", "-P ?"),
  argumentOf("openssl", "-pass(?:in|out)? pass:"),
  argumentOf(
    "curl",
    `(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\\s:]{0,128}:`,
    String.raw`([^\s"'\x60]{1,256})`,
  ),
  argumentOf("machine", String.raw`login \S{1,128}\s{1,9}password `),
  {
    kind: "password",
    pattern:
      /(?:IDENTIFIED(?: WITH \w{1,40})? BY|(?:WITH|LOGIN|ENCRYPTED|(?:USER|ROLE) \S{1,64}) PASSWORD) '([^'\n]{1,256})'/dgi,
  },
  {
    kind: "password",
    // In a sentence, such as a reviewer's note.
    pattern:
      /(?:password|passphrase|token|secret|api key)(?: is| was| to)?:? ["'`]?([^\s"'`()[\]{}]{7,255}[^\s"'`()[\]{}.,;:])(?![\w([])/dgi,
    accepts: (value) =>
      isDistinctive(value) &&
      /\d/.test(value) &&
      !/^[\d./~-]|[=:]|\.[a-z]/.test(value) &&
      (looksRandom(value) || !/[_/]/.test(value)),
  },
];

export function findCredentials(text: string): SecretMatch[] {
  // `matchAll` copies its pattern first, which takes longer than searching most texts.
  return RULES.filter(({ pattern }) => text.search(pattern) >= 0).flatMap(({ kind, pattern, accepts }) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const span = indices?.slice(1).find(Boolean);
      if (!span) return [];
      const value = text.slice(...span);
      return isPlaceholder(value) || accepts?.(value) === false ? [] : matchAt(kind, value, span[0]);
    }),
  );
}
