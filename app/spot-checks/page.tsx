import { SearchBar } from "@/components/filters/search-bar";
import { SpotCheckForm } from "@/components/spot-checks/spot-check-form";
import { SpotCheckList } from "@/components/spot-checks/spot-check-list";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { covers } from "@/lib/platform/auth/roles";
import { listSpotChecks } from "@/lib/review/spot-checks/read-spot-checks";
import { checkedSelection, type Query } from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Spot checks" };

export default async function SpotChecksPage({ searchParams }: { searchParams: Promise<Query> }) {
  const mayDraw = covers((await guardPage("viewer")).role, "reviewer");
  const selection = await checkedSelection(await searchParams);
  const checks = await listSpotChecks();
  if (!mayDraw && checks.length === 0)
    return (
      <EmptyState
        title="No spot checks yet"
        actions={<ButtonLink href="/checks">See the findings</ButtonLink>}
      >
        A reviewer reads a small random sample, which bounds the defect rate of a batch of rewrites. Each
        result is listed here.
      </EmptyState>
    );
  return (
    <Page title="Spot checks" width="narrow">
      {mayDraw && (
        <SpotCheckForm selection={selection}>
          <SearchBar selection={selection} guardsForms />
        </SpotCheckForm>
      )}
      {checks.length > 0 && <SpotCheckList title="Every attempt" checks={checks} />}
    </Page>
  );
}
