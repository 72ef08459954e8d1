import { plural } from "@/lib/platform/text/plural";
import type { CommandView } from "@/lib/review/display/command-view";
import { Badge } from "../ui/badge";
import { Fold } from "./fold";
import { visible } from "./terminal-text";

export function Commands({ commands }: { commands: CommandView[] }) {
  const several = commands.length > 1;
  return (
    <div className="divide-y">
      {commands.map(({ tokens, lines, ran }, position) => (
        <Fold
          key={position}
          height={several ? "max-h-24" : "max-h-36"}
          label={`Unfold ${plural(lines, "line")}`}
        >
          <div className="flex items-start gap-2 px-3 py-2 font-mono text-xs leading-[1.6]">
            <span aria-hidden className="text-muted select-none">
              {several ? `${position + 1}.` : "$"}
            </span>
            <code className="min-w-0 flex-1 verbatim">
              {tokens.map(({ text, color }, at) => (
                <span key={at} style={{ color }}>
                  {visible(text)}
                </span>
              ))}
            </code>
            {!ran && <Badge tone="warn">Did not run</Badge>}
          </div>
        </Fold>
      ))}
    </div>
  );
}
