import clsx from "clsx";
import type { ReactNode } from "react";
import type { MarkdownNode } from "@/lib/review/display/markdown";
import { visible } from "./terminal-text";

const STYLES = {
  p: "",
  strong: "font-semibold",
  em: "italic",
  code: "rounded bg-hover px-1 font-mono text-[0.9em]",
  pre: "rounded border bg-sunken px-3 py-2 font-mono text-xs leading-[1.6] verbatim",
  blockquote: "space-y-2 border-l-2 pl-3 text-muted",
  ul: "list-disc space-y-0.5 pl-5",
  ol: "list-decimal space-y-0.5 pl-6",
  tr: "",
  th: "border px-2 py-1 text-left font-semibold",
  td: "border px-2 py-1 align-top",
};

/** Draws what `parseMarkdown` made on the server. */
export function Markdown({ nodes, className }: { nodes: MarkdownNode[]; className?: string }) {
  return <div className={clsx("space-y-2 leading-relaxed verbatim", className)}>{nodes.map(draw)}</div>;
}

function draw(node: MarkdownNode, key: number): ReactNode {
  if (typeof node === "string") return visible(node);
  const children = node.children.map(draw);
  // eslint-disable-next-line @typescript-eslint/switch-exhaustiveness-check -- any other tag is drawn as itself
  switch (node.tag) {
    case "a":
      return (
        <a
          key={key}
          href={node.href}
          title={node.href}
          target="_blank"
          rel="noreferrer nofollow"
          className="link"
        >
          {children}
        </a>
      );
    case "heading":
      // A run's headings are no part of the page's own outline.
      return (
        <p key={key} className="pt-1 font-semibold">
          {children}
        </p>
      );
    case "hr":
      return <hr key={key} />;
    case "li":
      return (
        <li key={key} value={node.number} className="space-y-1 marker:text-muted">
          {children}
        </li>
      );
    case "table":
      return (
        <table key={key}>
          <tbody>{children}</tbody>
        </table>
      );
    default:
      return (
        <node.tag key={key} className={STYLES[node.tag] || undefined}>
          {children}
        </node.tag>
      );
  }
}
