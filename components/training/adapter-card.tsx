import { Download } from "lucide-react";
import type { Evaluation } from "@/lib/results/tasks/training-data";
import type { RunResult } from "@/lib/training/result";
import { href } from "../helpers/href";
import { buttonClass, ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { Link } from "../ui/link";

interface Props {
  id: string;
  result: RunResult;
  evaluation: Evaluation;
  hasTournaments: boolean;
}

export function AdapterCard({ id, result, evaluation: { model, tasks }, hasTournaments }: Props) {
  const results =
    hasTournaments && tasks === 0
      ? href("/tournaments/compare", { student: model })
      : href("/results/tasks", { first: model });
  return (
    <Card aria-label="Adapter" className="space-y-2 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <p className="flex-1 basis-72">
          <span className="font-semibold">A standard PEFT adapter, with its model card.</span>{" "}
          <span className="text-muted">Unzip it, set VLLM_API_KEY, and serve it beside its base:</span>
        </p>
        <ButtonLink href={results}>Its results</ButtonLink>
        {hasTournaments && <ButtonLink href={`/training/${id}/play`}>Play a tournament</ButtonLink>}
        <a href={`/api/runs/${id}/adapter`} download className={buttonClass("primary")}>
          <Download /> Download the adapter
        </a>
      </div>
      <pre className="rounded-md bg-sunken p-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap select-all">
        {result.serve}
      </pre>
      {!hasTournaments && (
        <p data-needs="admin" className="text-xs text-muted">
          To evaluate it, import its runs on your benchmark.{" "}
          <Link className="link" href={`/training/${id}/play`}>
            Play a tournament
          </Link>{" "}
          does that for CodeClash.
        </p>
      )}
    </Card>
  );
}
