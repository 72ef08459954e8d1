import { DatasetCard } from "@/components/datasets/dataset-card";
import { DatasetForm } from "@/components/datasets/dataset-form";
import { SelectionFilters } from "@/components/trajectories/selection-filters";
import { Card } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { exportedFiles } from "@/lib/datasets/dataset-files";
import { listDatasets } from "@/lib/datasets/read-datasets";
import { getJob } from "@/lib/platform/jobs/read-jobs";
import { listFacets } from "@/lib/trajectory/facets";
import { selectionFrom, type Query } from "../_server/page-input";

export const metadata = { title: "Datasets" };

export default async function DatasetsPage({ searchParams }: { searchParams: Promise<Query> }) {
  const query = await searchParams;
  const selection = selectionFrom(query);
  const [datasets, facets] = await Promise.all([listDatasets(), listFacets(selection)]);
  const cards = datasets.map(async (dataset) => {
    // The job first: if it is done, its files are there.
    const job = dataset.jobId ? await getJob(dataset.jobId) : null;
    return (
      <DatasetCard
        key={dataset.id}
        dataset={dataset}
        job={job}
        files={exportedFiles(dataset.id, "messages")}
      />
    );
  });
  return (
    <Page title="Datasets">
      <div className="grid items-start gap-4 lg:grid-cols-[26rem_1fr]">
        <DatasetForm selection={selection} include={query.include === "audited" ? "audited" : "approved"}>
          <SelectionFilters selection={selection} facets={facets} />
        </DatasetForm>
        <div className="min-w-0 space-y-4">
          {await Promise.all(cards)}
          {datasets.length === 0 && (
            <Card className="px-6 py-12 text-center text-muted">
              No datasets yet. Freezing one fixes its turns and their wording for good, whatever is reviewed
              later.
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}
