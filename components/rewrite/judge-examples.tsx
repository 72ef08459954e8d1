import type { JudgeExample } from "@/lib/recipes/recipes";
import { turnKey } from "@/lib/trajectory/model/status";
import { turnHref } from "../helpers/href";
import { RewriteParts } from "../turn/rewrite-parts";
import { visible } from "../turn/terminal-text";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Link } from "../ui/link";

export function JudgeExamples({
  examples,
  onChange,
}: {
  examples: JudgeExample[];
  onChange: (examples: JudgeExample[]) => void;
}) {
  return (
    <section aria-label="Examples" className="space-y-2">
      <h2 className="text-xs font-medium">Examples</h2>
      <p className="text-xs text-muted">
        Reviewers’ verdicts that the judge is shown. Add them from its disagreements with your team, under{" "}
        <Link className="link" href="/checks">
          Findings
        </Link>
        .
      </p>
      {examples.map((example) => (
        <article key={turnKey(example)} className="rounded-lg border">
          <div className="flex items-center gap-2 px-3 py-2">
            <Link className="link" href={turnHref(example.trajectoryId, example.turnIndex)}>
              Turn {example.turnIndex}
            </Link>
            <Badge tone={example.defect ? "bad" : "good"}>{example.defect ?? "no defect"}</Badge>
            <span className="min-w-0 flex-1 wrap-anywhere text-muted">{visible(example.note ?? "")}</span>
            <Button onClick={() => onChange(examples.filter((other) => other !== example))}>Remove</Button>
          </div>
          <RewriteParts render={(part) => visible(example.rewrite[part])} />
        </article>
      ))}
    </section>
  );
}
