import { CheckTable } from "@/components/checks/check-table";
import { GroupList } from "@/components/checks/group-list";
import { JudgeAgreement } from "@/components/checks/judge-agreement";
import { JudgeForm } from "@/components/checks/judge-form";
import { PlantedCard } from "@/components/checks/planted-card";
import { RecheckButton } from "@/components/checks/recheck-button";
import { SearchBar } from "@/components/filters/search-bar";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { listGroups } from "@/lib/checks/finding-groups";
import { loadMeasurement } from "@/lib/checks/planted/measurement";
import { countStaleChecks } from "@/lib/checks/recheck";
import { reportChecks } from "@/lib/checks/report-checks";
import { plural } from "@/lib/platform/text/plural";
import { listRecipeChoices } from "@/lib/recipes/recipes";
import { reportJudge } from "@/lib/review/judge/report-judge";
import { checkedSelection, type Query } from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Findings" };

export default async function ChecksPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const selection = await checkedSelection(await searchParams);
  const [groups, report, stale, recipes, agreement] = await Promise.all([
    listGroups(selection),
    reportChecks(selection),
    countStaleChecks(),
    listRecipeChoices(),
    reportJudge(selection),
  ]);
  return (
    <Page title="Findings" actions={<RecheckButton />}>
      <SearchBar selection={selection} guardsForms />
      {stale > 0 && (
        <Notice tone="warn">
          The findings of {plural(stale, "trajectory")} came from other checks, or an earlier version. Run the
          checks again.
        </Notice>
      )}
      <GroupList selection={selection} groups={groups} />
      <CheckTable report={report} />
      <PlantedCard selection={selection} recipes={recipes} latest={await loadMeasurement()} />
      <JudgeAgreement selection={selection} report={agreement} recipes={recipes} />
      <JudgeForm selection={selection} recipes={recipes} />
    </Page>
  );
}
