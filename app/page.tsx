import { Upload } from "lucide-react";
import { OlderReadings } from "@/components/import/older-readings";
import { JobNotices } from "@/components/jobs/job-progress";
import { BackupNotice } from "@/components/overview/backup-notice";
import { CollectionList } from "@/components/overview/collection-list";
import { ExampleNotice, LoadExampleButtons } from "@/components/overview/example";
import { ExampleTour } from "@/components/overview/example-tour";
import { NextStep } from "@/components/overview/next-step";
import { OnceCounted } from "@/components/overview/once-counted";
import { KEPT, Pipeline } from "@/components/overview/pipeline";
import { OpenChecks } from "@/components/spot-checks/open-checks";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { listDatasets } from "@/lib/datasets/read-datasets";
import { collectionOfExample, TOUR_RUNS } from "@/lib/import/example/examples";
import { countReadByOlderReaders } from "@/lib/import/reread/start-reread";
import { lastBackupFailure } from "@/lib/platform/backup/last-failure";
import { nowOrLater } from "@/lib/platform/later";
import { evaluationOf } from "@/lib/results/tasks/training-data";
import { tournamentsExist } from "@/lib/results/tournaments/read-tournaments";
import { listOpenSpotChecks } from "@/lib/review/spot-checks/read-spot-checks";
import { listRuns } from "@/lib/training/read-runs";
import { countTurns, listCollectionKinds, listCollections } from "@/lib/turns/count-turns";
import { jobsNeedingAttention } from "@/lib/workflows/jobs";
import { guardPage } from "./_server/person";

export default async function OverviewPage() {
  const { role } = await guardPage("viewer");
  const [collections, datasets, runs, spotChecks, jobs, older, hasTournaments] = await Promise.all([
    listCollectionKinds(),
    listDatasets(),
    listRuns(),
    listOpenSpotChecks(),
    jobsNeedingAttention(),
    countReadByOlderReaders(),
    tournamentsExist(),
  ]);
  const frozen = datasets.find(({ manifest }) => manifest);
  const finished = runs.find(({ status }) => status === "done");
  const trainedOn = datasets.find(({ id }) => id === finished?.dataset.id);
  const trained = finished && trainedOn && { runId: finished.id, dataset: trainedOn };
  const evaluation = finished && (await evaluationOf(finished.id));
  const examples = collections.filter(({ isExample }) => isExample).map(({ name }) => name);
  // The tour gives way once the user has runs of their own.
  const toured =
    collections.every(({ isExample, isMade }) => isExample || isMade) &&
    (await collectionOfExample("bug-fixes"));
  const importLink = (
    <ButtonLink href="/import" tone={collections.length === 0 ? "primary" : "plain"}>
      <Upload /> Import
    </ButtonLink>
  );
  const backupFailure = lastBackupFailure();
  if (collections.length === 0) {
    return (
      <>
        {backupFailure && (
          <div className="mx-auto max-w-6xl px-6 pt-6">
            <BackupNotice failure={backupFailure} />
          </div>
        )}
        <EmptyState
          title={role === "viewer" ? "Nothing has been imported yet" : "Start by importing trajectories"}
          actions={
            <>
              {importLink}
              <LoadExampleButtons />
            </>
          }
        >
          {role === "viewer"
            ? "Once a reviewer or an admin imports trajectories, you can read them here."
            : "Bring your agent’s trajectory files, or look around with an example first."}
        </EmptyState>
      </>
    );
  }
  const counting = Promise.all([countTurns(), countTurns(KEPT), listCollections()]);
  const counted = counting.then(([totals, kept, summaries]) => (
    <>
      <Pipeline counts={{ totals, kept }} {...{ frozen, trained, evaluation }} />
      <OpenChecks checks={spotChecks} />
      <NextStep
        {...{ role, totals, frozen, evaluation, hasTournaments }}
        runs={runs.filter(({ dataset }) => dataset.id === frozen?.id)}
        hasChosen={collections.some(({ isMade }) => isMade)}
      />
      <CollectionList collections={summaries} />
    </>
  ));
  return (
    <Page title="Overview" actions={importLink}>
      {backupFailure && <BackupNotice failure={backupFailure} />}
      {examples.length > 0 && <ExampleNotice collections={examples} />}
      {toured && <ExampleTour runs={TOUR_RUNS} collection={toured} />}
      {older > 0 && <OlderReadings count={older} />}
      <JobNotices jobs={jobs} />
      <OnceCounted content={await nowOrLater("The Overview", counted)}>
        <Pipeline {...{ frozen, trained }} />
      </OnceCounted>
    </Page>
  );
}
