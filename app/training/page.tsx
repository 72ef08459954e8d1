import { RunForm } from "@/components/training/run-form";
import { RunList } from "@/components/training/run-list";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { listOverlaps } from "@/lib/curation/hold-outs/dataset-overlap";
import { listDatasets } from "@/lib/datasets/read-datasets";
import { clusterStatus } from "@/lib/training/ray/cluster";
import { listRuns } from "@/lib/training/read-runs";
import type { Query } from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Training" };

export default async function TrainingPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { role } = await guardPage("viewer");
  const [query, all, runs, cluster, overlaps] = await Promise.all([
    searchParams,
    listDatasets(),
    listRuns(),
    clusterStatus(),
    listOverlaps(),
  ]);
  const datasets = all.filter(({ manifest }) => manifest);
  const like = runs.find(({ id }) => id === query.like);
  const chosen = datasets.find(({ id }) => id === (like?.dataset.id ?? query.dataset));
  const first = chosen ?? datasets[0];
  if (!first)
    return (
      <EmptyState
        title="There is nothing to train on yet"
        actions={
          <ButtonLink href="/datasets" tone="primary">
            {role === "viewer" ? "See the datasets" : "Create a dataset"}
          </ButtonLink>
        }
      >
        A training run makes an adapter from a frozen dataset: here, on a Ray cluster, or from a bundle that
        you take elsewhere.
      </EmptyState>
    );
  if (role !== "admin" && runs.length === 0)
    return (
      <EmptyState
        title="No training runs yet"
        actions={<ButtonLink href="/datasets">See the datasets</ButtonLink>}
      >
        An admin starts one from a dataset. You can also download a dataset for a trainer of your own.
      </EmptyState>
    );
  const form = (
    <RunForm
      key={like?.id ?? first.id}
      {...{ datasets, first, like, overlaps }}
      hasCluster={cluster !== null}
    />
  );
  return (
    <Page title="Training">
      {chosen && form}
      {runs.length > 0 && <RunList runs={runs} />}
      {!chosen && form}
    </Page>
  );
}
