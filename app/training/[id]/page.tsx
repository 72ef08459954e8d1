import { orNotFound } from "@/app/_server/page-input";
import { shortName } from "@/components/behavior/series";
import { DeleteButton } from "@/components/datasets/delete-button";
import { FactList } from "@/components/datasets/fact-list";
import { AdapterCard } from "@/components/training/adapter-card";
import { BundleCard } from "@/components/training/bundle-card";
import { EvaluationTable } from "@/components/training/evaluation-table";
import { LiveRun } from "@/components/training/live-run";
import { ReplyList } from "@/components/training/reply-list";
import { SETTING_LABELS, settingFacts } from "@/components/training/setting-labels";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { datasetLabel } from "@/lib/datasets/dataset-label";
import { evaluationOf } from "@/lib/results/tasks/training-data";
import { tournamentsExist } from "@/lib/results/tournaments/read-tournaments";
import { watchRun } from "@/lib/training/watch-run";
import { loadTitles } from "@/lib/trajectory/list-trajectories";
import { guardPage } from "../../_server/person";
import { deleteRunAction, planRunDeletionAction } from "../actions";

export const metadata = { title: "Training run" };

export default async function RunPage({ params }: { params: Promise<{ id: string }> }) {
  await guardPage("viewer");
  const watched = await orNotFound(watchRun((await params).id));
  const { id, dataset, result, status, backend, settings, notices } = watched.run;
  const facts = settingFacts(watched.run);
  const half = facts.findIndex(([label]) => label === SETTING_LABELS.maxTokens.label);
  const mayHaveResults = status === "waiting" || (backend === "ray" && status === "failed");
  return (
    <Page
      title={`${shortName(settings.model)} on ${dataset.name}`}
      actions={
        <>
          <span className="text-muted">
            Run {id}, on{" "}
            <Link className="link" href={`/datasets/${dataset.id}`}>
              {datasetLabel(dataset)}
            </Link>
          </span>
          <DeleteButton
            id={id}
            label={`run ${id}`}
            planAction={planRunDeletionAction}
            deleteAction={deleteRunAction}
            listHref="/training"
          />
        </>
      }
    >
      <LiveRun watched={watched}>
        {mayHaveResults && <BundleCard id={id} hasBundle={status === "waiting"} />}
        {result && (
          <AdapterCard
            hasTournaments={await tournamentsExist()}
            id={id}
            result={result}
            evaluation={await evaluationOf(id)}
          />
        )}
        {result?.evaluation && <EvaluationTable runs={[watched.run]} />}
        {result && !result.evaluation && !notices.some((one) => one.startsWith("The evaluation failed")) && (
          <Notice>
            It was not evaluated: its dataset has no validation sample that fits, or none was asked for.
          </Notice>
        )}
      </LiveRun>
      {result?.evaluation && (
        <ReplyList
          replies={result.evaluation.replies}
          titles={await loadTitles(result.evaluation.replies.map(({ trajectory }) => trajectory))}
        />
      )}
      <div className="grid items-start gap-4 *:min-w-0 lg:auto-cols-fr lg:grid-flow-col">
        <FactList title="Training settings" facts={facts.slice(0, half)} />
        <FactList title="Other settings" facts={facts.slice(half)} />
        {result && (
          <FactList
            title="Ran with"
            facts={[["Device", result.device], ...Object.entries(result.versions)]}
          />
        )}
      </div>
    </Page>
  );
}
