import { DatasetList } from "@/components/datasets/dataset-list";
import type { Choices } from "@/components/datasets/form/choices";
import { DatasetBuilder } from "@/components/datasets/form/dataset-builder";
import { SearchBar } from "@/components/filters/search-bar";
import { OpenChecks } from "@/components/spot-checks/open-checks";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { datasetLabel } from "@/lib/datasets/dataset-label";
import { listDatasets } from "@/lib/datasets/read-datasets";
import { listTokenizers } from "@/lib/datasets/student/tokenizers";
import { covers } from "@/lib/platform/auth/roles";
import { listOpenSpotChecks } from "@/lib/review/spot-checks/read-spot-checks";
import { countTurns } from "@/lib/turns/count-turns";
import { checkedSelection, type Query } from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Datasets" };

export default async function DatasetsPage({ searchParams }: { searchParams: Promise<Query> }) {
  const mayFreeze = covers((await guardPage("viewer")).role, "reviewer");
  const query = await searchParams;
  const selection = await checkedSelection(query);
  const [datasets, spotChecks] = await Promise.all([listDatasets(), listOpenSpotChecks()]);
  if (datasets.length === 0 && (!mayFreeze || (await countTurns()).trajectories === 0))
    return (
      <EmptyState
        title="No datasets yet"
        actions={
          <ButtonLink href="/import" tone="primary">
            Import trajectories
          </ButtonLink>
        }
      >
        A dataset is a frozen selection of turns, as rows to train on.{" "}
        {mayFreeze
          ? "It starts from imported trajectories."
          : "Once a reviewer or an admin makes one, you can download it here."}
      </EmptyState>
    );
  const earlier = datasets.find(({ id }) => id === query.from);
  const student = datasets[0]?.settings.tokenizer;
  const start: Choices = earlier
    ? { ...earlier.settings, maxTokens: earlier.settings.maxTokens ?? null }
    : { include: query.include === "audited" ? "audited" : "approved", student, tokenizer: student };
  return (
    <Page title="Datasets">
      <OpenChecks checks={spotChecks} />
      {datasets.length > 0 && <DatasetList datasets={datasets} />}
      {mayFreeze && (
        <DatasetBuilder
          key={earlier?.id}
          title={earlier ? `New version, from ${datasetLabel(earlier)}` : "New dataset"}
          selection={selection}
          start={start}
          startName={earlier?.name ?? "sft"}
          takenNames={[...new Set(datasets.map(({ name }) => name))]}
          tokenizers={listTokenizers()}
        >
          <SearchBar selection={selection} guardsForms />
        </DatasetBuilder>
      )}
    </Page>
  );
}
