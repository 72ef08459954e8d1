import type { Nodes, Parents } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";

type Tag =
  | "p"
  | "heading"
  | "strong"
  | "em"
  | "code"
  | "pre"
  | "blockquote"
  | "ul"
  | "ol"
  | "hr"
  | "table"
  | "tr"
  | "th"
  | "td";

/** All that a page can be asked to draw. Nothing in it loads anything. */
export type MarkdownNode =
  | string
  | { tag: Tag; children: MarkdownNode[] }
  | { tag: "li"; number?: number; children: MarkdownNode[] }
  | { tag: "a"; href: string; children: MarkdownNode[] };

/** An agent's text is full of tags, backslashes and rules of dashes that are meant as they are written. */
const LEFT_AS_TEXT = [
  "htmlFlow",
  "htmlText",
  "characterEscape",
  "characterReference",
  "hardBreakEscape",
  "definition",
  "setextUnderline",
];

// The parser's time grows with the square of the number of marks, of lines and of the depth.
const MAX_MARKS = 1200;
const MAX_LINES = 600;
const MARK = /[*[\]|]|(?<![a-z\d])_|_(?![a-z\d])|^[ \t]*(?:[-+>]|\d+[.)])/gim;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){12}|[*_]{200}/m;
const MAY_BE_MARKDOWN = /[`*|]|\]\(|<http|^[ \t]*(?:[-#>~]|\d+[.)] )/m;

/** Null if the text is best shown as it is: it has no Markdown, or too much to parse quickly. */
export function parseMarkdown(text: string): MarkdownNode[] | null {
  if (!MAY_BE_MARKDOWN.test(text) || text.split(/\r\n?|\n/).length > MAX_LINES) return null;
  if (TOO_DEEP.test(text) || (text.match(MARK)?.length ?? 0) > MAX_MARKS) return null;
  // The parser does not count a byte order mark in its offsets.
  const source = text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
  const root = fromMarkdown(source, {
    extensions: [gfmTable(), { disable: { null: LEFT_AS_TEXT } }],
    mdastExtensions: [gfmTableFromMarkdown()],
  });
  const startOf = (node: Nodes) => node.position?.start.offset ?? 0;
  const endOf = (node: Nodes) => node.position?.end.offset ?? 0;
  const inside = (node: Parents): MarkdownNode[] => node.children.flatMap(convert);

  function convert(node: Nodes): MarkdownNode | MarkdownNode[] {
    const written = source.slice(startOf(node), endOf(node));
    // eslint-disable-next-line @typescript-eslint/switch-exhaustiveness-check -- images, HTML and all else stay text
    switch (node.type) {
      case "text":
        return node.value;
      case "break":
        return "\n";
      case "inlineCode":
        return { tag: "code", children: [node.value] };
      case "code":
        // Whatever follows the fence's language would otherwise be lost.
        if (node.meta) return { tag: "pre", children: [written] };
        // HTML drops a line break at the start of a `pre`, and React then finds a page that it did not draw.
        return { tag: "pre", children: [node.value.replace(/^\n+/, "")] };
      case "paragraph":
        return { tag: "p", children: inside(node) };
      case "heading":
        return { tag: "heading", children: inside(node) };
      case "thematicBreak":
        return { tag: "hr", children: [] };
      case "blockquote":
        // Python's prompt.
        return written.startsWith(">>")
          ? { tag: "pre", children: [written] }
          : { tag: "blockquote", children: inside(node) };
      case "list":
        // The lines of a diff.
        if (written.startsWith("+")) return { tag: "p", children: [written] };
        return { tag: node.ordered ? "ol" : "ul", children: inside(node) };
      case "listItem": {
        const number = parseInt(written);
        return { tag: "li", ...(number >= 0 && { number }), children: inside(node) };
      }
      case "table":
        // Pipes in code split a row into more cells than it has headings, and prose below a table joins it.
        if (node.children.some((row) => row.children.length !== node.children[0]?.children.length))
          return { tag: "pre", children: [written] };
        return {
          tag: "table",
          children: node.children.map((row, at) => ({
            tag: "tr",
            children: row.children.map((cell) => ({ tag: at === 0 ? "th" : "td", children: inside(cell) })),
          })),
        };
      case "emphasis":
      case "strong": {
        const around = `${source[startOf(node) - 1] ?? ""}${source[endOf(node)] ?? ""}`;
        if (isEmphasis(written, around))
          return { tag: node.type === "strong" ? "strong" : "em", children: inside(node) };
        const mark = written.slice(0, node.type === "strong" ? 2 : 1);
        return [mark, ...inside(node), mark];
      }
      case "link":
        return /^https?:\/\//i.test(node.url) && !node.title && node.children.length > 0
          ? { tag: "a", href: node.url, children: inside(node) }
          : written;
      default:
        return written;
    }
  }

  /** Markdown drops a line's indentation, which code outside a fence needs. */
  function withIndentation({ children }: Parents): MarkdownNode[] {
    return children.flatMap((child, at) => {
      const next = children[at + 1];
      const isPlain = child.type === "text" || child.type === "break";
      return isPlain ? source.slice(startOf(child), next ? startOf(next) : endOf(child)) : convert(child);
    });
  }

  return root.children.flatMap((block) =>
    block.type === "paragraph" ? { tag: "p", children: withIndentation(block) } : convert(block),
  );
}

/** Not `__init__`, `x**2 + y**2` or a glob. */
function isEmphasis(written: string, around: string): boolean {
  return /^\*+[^*.,/)]/.test(written) && !/[/(]\*+$/.test(written) && !/[\p{Script=Latin}\d]/u.test(around);
}
