import { ArrowRight } from "lucide-react";
import { plural } from "@/lib/platform/text/plural";
import type { TurnCounts } from "@/lib/trajectory/status";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";

function nextStep({ pending, unwritten, approved }: TurnCounts) {
  if (pending > 0) {
    return {
      href: "/review",
      label: "Start reviewing",
      what: `Review ${plural(pending, "pending rewrite")}`,
      why: "Check that each says something, and only what the agent had seen.",
    };
  }
  if (unwritten > 0) {
    return {
      href: "/rewrite",
      label: "Rewrite",
      what: `Rewrite ${plural(unwritten, "turn")}`,
      why: "Their reasoning becomes [Obs][Thought][Act], and their commands stay as they are.",
    };
  }
  if (approved > 0) {
    return {
      href: "/datasets",
      label: "Create a dataset",
      what: `Export ${plural(approved, "approved turn")}`,
      why: "Nothing is waiting for review.",
    };
  }
  return {
    href: "/import",
    label: "Import",
    what: "Import more trajectories",
    why: "No turn here can be rewritten or exported.",
  };
}

export function NextStep({ totals }: { totals: TurnCounts }) {
  const { href, label, what, why } = nextStep(totals);
  return (
    <Card className="flex items-center gap-4 px-4 py-3.5">
      <div className="flex-1">
        <h2 className="font-semibold">Next: {what}</h2>
        <p className="text-muted">{why}</p>
      </div>
      <ButtonLink href={href} tone="primary">
        {label} <ArrowRight />
      </ButtonLink>
    </Card>
  );
}
