import { z } from "zod";
import { lenient, ordinalParameter, orNotFound, type Query } from "@/app/_server/page-input";
import { FrozenFunnels } from "@/components/collections/funnel-table";
import { OverlapNotice } from "@/components/curation/overlap-notice";
import { DatasetActions } from "@/components/datasets/dataset-actions";
import { DeleteButton } from "@/components/datasets/delete-button";
import { ExportCard } from "@/components/datasets/export-card";
import { FactList } from "@/components/datasets/fact-list";
import { Exclusions, Histograms } from "@/components/datasets/sample-stats";
import { SampleViewer } from "@/components/datasets/sample-viewer";
import { TurnGroups } from "@/components/datasets/turn-groups";
import { href } from "@/components/helpers/href";
import { RunList } from "@/components/training/run-list";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardTitle } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { overlapOf } from "@/lib/curation/hold-outs/dataset-overlap";
import { laterObjections, titlesIn } from "@/lib/datasets/compare-datasets";
import { exportedFiles } from "@/lib/datasets/dataset-files";
import { datasetLabel, parentLabel } from "@/lib/datasets/dataset-label";
import { contentFacts, settingFacts } from "@/lib/datasets/describe-dataset";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS } from "@/lib/datasets/export/formats";
import { controlOf } from "@/lib/datasets/freeze/freeze-control";
import type { Manifest } from "@/lib/datasets/manifest";
import { getDataset, listDatasets, type Dataset } from "@/lib/datasets/read-datasets";
import { viewSample } from "@/lib/datasets/samples/read-samples";
import { SPLITS } from "@/lib/datasets/samples/split";
import { COMMAND_FORMS } from "@/lib/datasets/settings";
import { FilmroomError } from "@/lib/platform/errors";
import { listRuns } from "@/lib/training/read-runs";
import { getJob } from "@/lib/workflows/jobs";
import { guardPage } from "../../_server/person";
import { deleteDatasetAction, planDatasetDeletionAction } from "../actions";

export const metadata = { title: "Dataset" };

const FORMATS = EXPORT_FORMAT_NAMES.map((format) => ({
  format,
  label: EXPORT_FORMATS[format].label,
  carriesWeights: EXPORT_FORMATS[format].carriesWeights,
}));

export default async function DatasetPage({
  params,
  searchParams,
}: {
  params: Promise<{ id: string }>;
  searchParams: Promise<Query>;
}) {
  await guardPage("viewer");
  const { id, jobId } = await orNotFound(getDataset({ id: (await params).id }));
  // The job first: if it is done, its manifest and files are there.
  const job = jobId ? await getJob(jobId) : null;
  const [dataset, all, runs, control] = await Promise.all([
    getDataset({ id }),
    listDatasets(),
    listRuns({ datasetId: id }),
    controlOf(id),
  ]);
  const { name, version, settings, manifest, parentVersion } = dataset;
  const exports = FORMATS.flatMap((format) =>
    COMMAND_FORMS.map((commands) => ({
      ...format,
      commands,
      files: exportedFiles(id, { ...format, commands }),
    })),
  );
  const parent = all.find((other) => other.id === dataset.controlOf);
  const others = all
    .filter((other) => other.id !== id && other.manifest)
    .map((other) => ({ id: other.id, label: datasetLabel(other) }));
  return (
    <Page
      title={`${name}, version ${version}`}
      actions={
        <>
          <DeleteButton
            id={id}
            label={datasetLabel(dataset)}
            planAction={planDatasetDeletionAction}
            deleteAction={deleteDatasetAction}
            listHref="/datasets"
          />
          {!parentVersion && (
            <ButtonLink
              title="Start from these settings"
              href={href("/datasets", { ...settings.selection, from: id })}
            >
              New version
            </ButtonLink>
          )}
          {manifest && (
            <DatasetActions
              id={id}
              others={others}
              hasRewrites={settings.target === "react"}
              controlId={control?.manifest ? control.id : undefined}
            />
          )}
        </>
      }
    >
      <OverlapNotice overlap={await overlapOf(id)} />
      {parentVersion && (
        <Notice>
          The matched control of{" "}
          {parent ? (
            <Link className="link" href={`/datasets/${parent.id}`}>
              {parentLabel(dataset)}
            </Link>
          ) : (
            `${parentLabel(dataset)}, which has been deleted`
          )}
          : the same windows, masks and split, in the teacher’s own words.
        </Notice>
      )}
      <ExportCard
        id={id}
        job={job}
        isWritten={manifest !== null}
        formats={FORMATS}
        exports={exports.filter(({ files }) => files.length > 0)}
        hasWeights={settings.weights === "quality"}
      />
      {runs.length > 0 && <RunList runs={runs} />}
      {manifest && <Contents dataset={dataset} manifest={manifest} query={await searchParams} />}
    </Page>
  );
}

async function Contents({
  dataset,
  manifest,
  query,
}: {
  dataset: Dataset;
  manifest: Manifest;
  query: Query;
}) {
  const { id, settings } = dataset;
  const [split, number] = [
    lenient(z.enum(SPLITS), query.split) ?? "train",
    lenient(ordinalParameter, query.sample) ?? 1,
  ];
  const [objections, sample] = await Promise.all([
    laterObjections(id),
    viewSample(dataset, split, number).catch((error: unknown) => {
      if (error instanceof FilmroomError) return error.message;
      throw error;
    }),
  ]);
  const titles = await titlesIn([...objections, ...manifest.exclusions]);
  return (
    <>
      {objections.length > 0 && (
        <Card aria-label="Since it was frozen" className="border-warn">
          <CardTitle title="Since it was frozen">
            It still trains these turns. Freeze a new version to leave them out
          </CardTitle>
          <TurnGroups groups={objections} titles={titles} />
        </Card>
      )}
      <div className="grid items-start gap-4 *:min-w-0 lg:grid-cols-2">
        <FactList
          title="Contents"
          facts={contentFacts(manifest, settings).filter(([, value]) => value !== "0")}
        />
        <div className="space-y-4">
          <Card className="space-y-3 pt-3">
            <Histograms shape={manifest} isEstimate={!settings.tokenizer} />
            <Exclusions exclusions={manifest.exclusions} titles={titles} />
          </Card>
          <FactList title="Settings" facts={settingFacts(settings)} isFolded />
        </div>
      </div>
      <FrozenFunnels funnels={dataset.funnels} />
      <SampleViewer
        {...{ id, split, number, sample }}
        counts={manifest.counts}
        isEstimate={!settings.tokenizer}
      />
    </>
  );
}
