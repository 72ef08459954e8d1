import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { JudgeSummary } from "@/components/checks/judge-summary";
import { PlantedResults } from "@/components/checks/planted-results";
import { TrialSummary } from "@/components/checks/trial-summary";
import { ImportSummary } from "@/components/import/import-summary";
import { RereadSummary } from "@/components/import/reread-summary";
import { ExampleTour } from "@/components/overview/example-tour";
import { QuestionResults } from "@/components/questions/answers";
import { PilotResults } from "@/components/rewrite/pilot-results";
import { RaiseCap } from "@/components/rewrite/raise-cap";
import { RewriteSummary } from "@/components/rewrite/rewrite-summary";
import { PlaySummary } from "@/components/tournaments/play-summary";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardTitle } from "@/components/ui/card";
import { summarizeJudge } from "@/lib/checks/judge/start-judge";
import { loadMeasurement } from "@/lib/checks/planted/measurement";
import { summarizeQuestion } from "@/lib/curation/questions/read-answers";
import { askJob } from "@/lib/curation/questions/start-ask";
import { collectionOfExample, TOUR_RUNS } from "@/lib/import/example/examples";
import { summarizeReports } from "@/lib/import/outcomes/list-reports";
import { rereadJob } from "@/lib/import/reread/start-reread";
import { importJob } from "@/lib/import/start-import";
import { jobInput, jobResult } from "@/lib/platform/jobs/read-jobs";
import { playLog, readPlayProgress } from "@/lib/results/play/play-folder";
import { playJob } from "@/lib/results/play/request";
import { playedCollection } from "@/lib/results/play/start-play";
import { servedName } from "@/lib/results/tournaments/lineage";
import { loadTrial } from "@/lib/review/judge/trial";
import { loadPlainView } from "@/lib/review/turn-view";
import { countOutcomes, listFailing } from "@/lib/rewrite/job/repair-outcomes";
import { rewriteJob } from "@/lib/rewrite/job/rewrite-request";
import { listFailures } from "@/lib/rewrite/job/rewrite-tasks";
import { loadPilot } from "@/lib/rewrite/pilot/pilot";
import { trainJob } from "@/lib/training/start-run";
import { loadTitles } from "@/lib/trajectory/list-trajectories";
import type { JobKind, JobSummary } from "@/lib/workflows/jobs";

interface JobPage {
  width?: "full";
  /** What the page shows below the job's progress. */
  summary: (job: JobSummary) => ReactNode | Promise<ReactNode>;
}

export const JOB_PAGES: Record<JobKind, JobPage> = {
  import: { summary: importSummary },
  reread: { summary: rereadSummary },
  upgrade: { summary: () => <ButtonLink href="/trajectories">See the trajectories</ButtonLink> },
  index: { summary: () => <ButtonLink href="/trajectories">Search the trajectories</ButtonLink> },
  rescore: { summary: () => <ButtonLink href="/behavior">See the behaviour</ButtonLink> },
  rewrite: { summary: rewriteSummary },
  pilot: { summary: pilotSummary, width: "full" },
  check: { summary: () => <ButtonLink href="/checks">See the findings</ButtonLink> },
  judge: { summary: judgeSummary },
  "judge-trial": { summary: trialSummary },
  plant: { summary: plantSummary, width: "full" },
  ask: { summary: askSummary },
  dataset: { summary: () => <ButtonLink href="/datasets">Go to the datasets</ButtonLink> },
  train: { summary: async ({ id }) => redirect(`/training/${(await jobInput(trainJob, id)).runId}`) },
  play: { summary: playSummary },
};

async function importSummary({ id, status }: JobSummary): Promise<ReactNode> {
  if (status === "done") {
    const report = await jobResult(importJob, id);
    // As they are now, since a question may have been answered.
    const reports = await summarizeReports(report.outcomes.reports.map(({ id }) => id));
    const isToured = report.collection === (await collectionOfExample("bug-fixes"));
    return (
      <>
        {isToured && <ExampleTour runs={TOUR_RUNS} collection={report.collection} />}
        <ImportSummary report={{ ...report, outcomes: { ...report.outcomes, reports } }} />
      </>
    );
  }
  if (status === "queued" || status === "running")
    return <p className="text-muted">You can leave this page; the import goes on.</p>;
  return <ButtonLink href="/import">Import again to finish</ButtonLink>;
}

async function rereadSummary({ id, status }: JobSummary): Promise<ReactNode> {
  if (status !== "done") return null;
  const report = await jobResult(rereadJob, id);
  const titles = await loadTitles([...report.changes, ...report.failed].map(({ trajectory }) => trajectory));
  return <RereadSummary report={report} titles={titles} />;
}

async function rewriteSummary({ id, status, outcome, done, reserved }: JobSummary): Promise<ReactNode> {
  const [{ selection, maxCost = 0 }, failures, outcomes, failing] = await Promise.all([
    jobInput(rewriteJob, id),
    listFailures(id),
    countOutcomes(id),
    listFailing(id),
  ]);
  return (
    <>
      {outcome === "cost-cap" && <RaiseCap jobId={id} cap={maxCost} reserved={reserved} />}
      <RewriteSummary
        {...{ selection, failures, outcomes, failing }}
        finished={status === "done"}
        rewritten={done}
      />
    </>
  );
}

async function pilotSummary({ id }: JobSummary): Promise<ReactNode> {
  const pilot = await loadPilot(id);
  const titles = await loadTitles(pilot.turns.map(({ trajectoryId }) => trajectoryId));
  return (
    <PilotResults
      pilot={pilot}
      titles={titles}
      views={await Promise.all(pilot.turns.map((turn) => loadPlainView(turn)))}
    />
  );
}

async function judgeSummary({ id, outcome }: JobSummary): Promise<ReactNode> {
  return <JudgeSummary summary={await summarizeJudge(id)} budgetReached={outcome === "cost-cap"} />;
}

async function plantSummary({ id }: JobSummary): Promise<ReactNode> {
  const measurement = await loadMeasurement(id);
  return (
    <>
      {measurement && (
        <Card aria-label="Planted defects">
          <CardTitle title="Planted defects" />
          <PlantedResults measurement={measurement} />
        </Card>
      )}
      <ButtonLink href="/checks">See the findings</ButtonLink>
    </>
  );
}

async function trialSummary({ id, outcome }: JobSummary): Promise<ReactNode> {
  return <TrialSummary trial={await loadTrial(id)} budgetReached={outcome === "cost-cap"} />;
}

async function askSummary({ id, isAtWork }: JobSummary): Promise<ReactNode> {
  const [request, summary] = await Promise.all([jobInput(askJob, id), summarizeQuestion(id)]);
  return <QuestionResults {...{ request, summary, isAtWork }} />;
}

async function playSummary({ id, done, isAtWork }: JobSummary): Promise<ReactNode> {
  const [request, played, log] = await Promise.all([
    jobInput(playJob, id),
    readPlayProgress(id),
    playLog(id),
  ]);
  const tournamentId = done > 0 && played ? played.tournamentId : null;
  return (
    <PlaySummary
      runId={request.runId}
      own={{ collection: await playedCollection(request, id), teacher: servedName(request.runId) }}
      {...{ tournamentId, isAtWork, log }}
    />
  );
}
