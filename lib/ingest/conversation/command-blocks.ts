import type { Command } from "../../trajectory/turn";

/** A way of writing commands inside a reply's text. */
export type BlockSyntax = (reply: string) => Command[];

/**
 * The agent's own rule and not Markdown's: a block opens anywhere, and closes at the first later line that begins
 * with three backticks. So backticks in mid-line, as in a heredoc, do not end it.
 */
const fence = (tag: string): BlockSyntax => delimited(new RegExp(`\`\`\`${tag}\\s*\\n`, "g"), "\n```");

function delimited(opening: RegExp, closing: string): BlockSyntax {
  return (reply) => {
    const commands: Command[] = [];
    opening.lastIndex = 0;
    for (let open = opening.exec(reply); open; open = opening.exec(reply)) {
      const end = reply.indexOf(closing, opening.lastIndex);
      if (end < 0) break;
      const form = { kind: "block", block: reply.slice(open.index, end + closing.length) } as const;
      commands.push({
        tool: "bash",
        text: reply.slice(opening.lastIndex, end),
        shell: true,
        ran: true,
        form,
      });
      opening.lastIndex = end + closing.length;
    }
    return commands;
  };
}

const SYNTAXES: [BlockSyntax, ...BlockSyntax[]] = [
  fence("mswea_bash_command"),
  delimited(/<mswea_bash_command>/g, "</mswea_bash_command>"),
  fence("bash"),
];

/** A scaffold reads one syntax, and blocks in any other are only quoted. It is the one that most replies use once. */
export function syntaxOf(replies: string[]): BlockSyntax {
  const uses = SYNTAXES.map((syntax) => replies.filter((reply) => syntax(reply).length === 1).length);
  return SYNTAXES[uses.indexOf(Math.max(...uses))] ?? SYNTAXES[0];
}
