import { ArrowLeftRight } from "lucide-react";
import { lenient, ordinalParameter, orNotFound, type Query } from "@/app/_server/page-input";
import { guardPage } from "@/app/_server/person";
import { compareHref, taskHref } from "@/components/tasks/addresses";
import { AlignedPatches } from "@/components/tasks/compare/aligned-patches";
import { AlignedTurns } from "@/components/tasks/compare/aligned-turns";
import { RunSummary } from "@/components/tasks/compare/run-summary";
import { ViewLinks } from "@/components/tasks/view-links";
import { Pager } from "@/components/trajectories/pager";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { comparePatches, compareTurnsOf, TURNS_IN_A_PART } from "@/lib/curation/tasks/compare/compare-runs";
import { formatCount } from "@/lib/platform/text/plural";
import { getTrajectory } from "@/lib/trajectory/list-trajectories";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";
import { taskTitle } from "@/lib/trajectory/model/titles";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";

export const metadata = { title: "Side by side" };

export default async function ComparePage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const query = await searchParams;
  const [aId, bId] = [lenient(trajectoryIdSchema, query.a), lenient(trajectoryIdSchema, query.b)];
  if (!aId || !bId) {
    return (
      <EmptyState
        title="Pick two runs"
        actions={
          <ButtonLink href="/trajectories/tasks" tone="primary">
            Open Tasks
          </ButtonLink>
        }
      >
        Open a task and tick two of its runs to see them side by side.
      </EmptyState>
    );
  }

  const [a, b] = await orNotFound(Promise.all([getTrajectory(aId), getTrajectory(bId)]));
  const task = a.task?.toLowerCase() === b.task?.toLowerCase() ? a.task : null;
  const view = query.view === "patches" ? "patches" : undefined;
  const actions = (
    <>
      {task && <ButtonLink href={taskHref(task)}>All runs of this task</ButtonLink>}
      <ButtonLink href={compareHref(bId, aId, { view })}>
        <ArrowLeftRight /> Swap
      </ButtonLink>
    </>
  );
  return (
    <Page title={task ? taskTitle({ ...a, task }) : "Side by side"} width="full" actions={actions}>
      {!task && <Notice tone="warn">These runs are not known to have had the same task.</Notice>}
      <div className="grid grid-cols-2 gap-4">
        <RunSummary run={a} side="A" withTitle={!task} />
        <RunSummary run={b} side="B" withTitle={!task} />
      </div>
      <ViewLinks
        label="What to compare"
        views={[
          { name: "Turns", href: compareHref(aId, bId), isCurrent: !view },
          {
            name: "Patches",
            href: compareHref(aId, bId, { view: "patches" }),
            isCurrent: view === "patches",
          },
        ]}
      />
      {view ? (
        <AlignedPatches {...await comparePatches(aId, bId)} />
      ) : (
        <Turns a={a} b={b} wantedPart={lenient(ordinalParameter, query.part) ?? 1} />
      )}
    </Page>
  );
}

async function Turns({ a, b, wantedPart }: { a: TrajectoryRow; b: TrajectoryRow; wantedPart: number }) {
  const turns = Math.max(a.turns, b.turns, 1);
  const parts = Math.ceil(turns / TURNS_IN_A_PART);
  const part = Math.min(wantedPart, parts);
  const pager = parts > 1 && (
    <Pager
      previous={part > 1 && compareHref(a.id, b.id, { part: part - 1 })}
      next={part < parts && compareHref(a.id, b.id, { part: part + 1 })}
    >
      Comparing turns {formatCount((part - 1) * TURNS_IN_A_PART + 1)}–
      {formatCount(Math.min(part * TURNS_IN_A_PART, turns))} of {formatCount(turns)}
    </Pager>
  );
  return (
    <>
      {pager}
      <AlignedTurns {...await compareTurnsOf(a, b, part)} />
      {pager}
    </>
  );
}
