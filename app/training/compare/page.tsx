import { redirect } from "next/navigation";
import { orNotFound, type Query } from "@/app/_server/page-input";
import { EvaluationTable } from "@/components/training/evaluation-table";
import { RefreshWhile } from "@/components/training/refresh-while";
import { RunCharts } from "@/components/training/run-charts";
import { MAX_COMPARED_RUNS, runName } from "@/components/training/run-labels";
import { SettingDifferences } from "@/components/training/setting-differences";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { getRun, loadCurve } from "@/lib/training/read-runs";
import { guardPage } from "../../_server/person";

export const metadata = { title: "Compare training runs" };

export default async function CompareRunsPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const ids = [...new Set([(await searchParams).run ?? []].flat())].slice(0, MAX_COMPARED_RUNS);
  if (ids.length === 0) redirect("/training");
  const runs = await Promise.all(ids.map((id) => orNotFound(getRun(id))));
  const curves = await Promise.all(
    runs.map(async (run) => ({ name: runName(run), steps: await loadCurve(run.id) })),
  );
  return (
    <Page title="Compare training runs" actions={<ButtonLink href="/training">All training runs</ButtonLink>}>
      <RefreshWhile isAtWork={runs.some(({ job }) => job.isAtWork)} />
      <RunCharts curves={curves} />
      <EvaluationTable runs={runs} />
      <SettingDifferences runs={runs} />
    </Page>
  );
}
