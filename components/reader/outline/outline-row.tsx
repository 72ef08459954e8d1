import clsx from "clsx";
import { Ban, Check, TriangleAlert, X } from "lucide-react";
import type { ComponentProps } from "react";
import type { TestResult } from "@/lib/review/display/test-result";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import { RISK_NAMES } from "@/lib/trajectory/model/behavior";
import { StatusIcon } from "../../turn/status";
import { mainTag, toneOf } from "../../turn/tags";
import { visible } from "../../turn/terminal-text";
import { Badge } from "../../ui/badge";

const TAG_COLORS: Record<string, string> = { accent: "text-accent", warn: "text-warn", good: "text-good" };

/** Only the current row is a tab stop, since keys move between them. */
export function OutlineRow({
  isCurrent,
  className,
  ...props
}: ComponentProps<"button"> & { isCurrent: boolean }) {
  return (
    <button
      type="button"
      aria-current={isCurrent ? "step" : undefined}
      tabIndex={isCurrent ? 0 : -1}
      className={clsx(
        "flex min-h-7 w-full items-center gap-1.5 rounded-md px-1.5 text-left text-xs [&>svg]:size-3.5 [&>svg]:shrink-0",
        isCurrent ? "bg-accent-soft" : "text-muted hover:bg-sunken",
        className,
      )}
      {...props}
    />
  );
}

/** What a row says of its turn, after the turn's number. */
export function TurnLine({ turn }: { turn: OutlineTurn }) {
  const { summary, commandCount, failed, tests, badAction, status } = turn;
  const tag = mainTag(turn.tags);
  const risks = turn.risks.map((risk) => RISK_NAMES[risk]).join(", ");
  return (
    <>
      <span className={clsx("w-11 shrink-0 truncate", TAG_COLORS[toneOf(tag)])}>
        {tag === "read-logs" ? "logs" : tag}
      </span>
      {commandCount === 0 ? (
        <span className="flex-1 truncate italic">
          {turn.refused ? "refused reply" : visible(summary) || "no command"}
        </span>
      ) : (
        <span
          title={visible(summary)}
          className="flex-1 truncate font-mono text-ink [font-variant-ligatures:none]"
        >
          {visible(summary)}
        </span>
      )}
      {commandCount > 1 && <span className="shrink-0">{commandCount} calls</span>}
      {tests && <TestCount tests={tests} />}
      {failed && tests?.status !== "failed" && (
        <X role="img" aria-label="Failed" strokeWidth={2.5} className="text-bad" />
      )}
      {risks && (
        <span title={risks}>
          <TriangleAlert role="img" aria-label={risks} className="size-3.5 text-warn" />
        </span>
      )}
      {badAction ? (
        <Ban role="img" aria-label="Bad action" className="text-bad" />
      ) : (
        status !== "idle" && status !== "unwritten" && <StatusIcon turn={turn} />
      )}
    </>
  );
}

export function describeTests({ status, passed, failed }: TestResult): string {
  const counts = [failed && `${failed} failed`, passed && `${passed} passed`].filter(Boolean).join(", ");
  return status === "failed" && !failed ? "failed" : counts || status;
}

function TestCount({ tests }: { tests: TestResult }) {
  const isPass = tests.status === "passed";
  const label = `Tests: ${describeTests(tests)}`;
  return (
    <Badge
      role="img"
      aria-label={label}
      title={label}
      tone={isPass ? "good" : "bad"}
      className="gap-0.5! px-1!"
    >
      {isPass ? <Check /> : <X />}
      {isPass ? tests.passed : tests.failed}
    </Badge>
  );
}
