import { redirect } from "next/navigation";
import { lenient, ordinalParameter, selectionFrom, type Query } from "@/app/_server/page-input";
import { guardPage } from "@/app/_server/person";
import { SearchBar } from "@/components/filters/search-bar";
import { href } from "@/components/helpers/href";
import { TaskTable } from "@/components/tasks/task-table";
import { ViewLinks } from "@/components/tasks/view-links";
import { Pager } from "@/components/trajectories/pager";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { listTasks } from "@/lib/curation/tasks/list-tasks";
import { CUT_NAMES, CUTS, taskViewSchema, type TaskView } from "@/lib/curation/tasks/task-row";
import { plural } from "@/lib/platform/text/plural";
import { findMistake } from "@/lib/trajectory/selection/known-names";
import { queryOf } from "@/lib/trajectory/selection/selection";

export const metadata = { title: "Tasks" };

const PAGE_SIZE = 50;

export default async function TasksPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const query = await searchParams;
  const selection = selectionFrom(query);
  const mistake = selection.where && (await findMistake(queryOf(selection)));
  if (mistake) {
    return (
      <Page title="Tasks" width="full">
        <SearchBar selection={selection} mistake={mistake} />
      </Page>
    );
  }

  const { shape } = taskViewSchema;
  const view: TaskView = {
    show: lenient(shape.show, query.show),
    sort: lenient(shape.sort, query.sort) ?? "runs",
    order: lenient(shape.order, query.order),
  };
  const hrefOf = (changes: Partial<TaskView> & { after?: number; before?: number }): string =>
    href("/trajectories/tasks", { ...selection, ...view, ...changes });
  const { rows, counts, hasPrevious, hasNext, isAnchorGone } = await listTasks(selection, {
    ...view,
    size: PAGE_SIZE,
    after: lenient(ordinalParameter, query.after),
    before: lenient(ordinalParameter, query.before),
  });
  if (isAnchorGone) redirect(hrefOf({}));
  if (counts.all === 0 && Object.keys(selection).length === 0) {
    return (
      <EmptyState
        title="No tasks yet"
        actions={
          <>
            <ButtonLink href="/import" tone="primary">
              Import
            </ButtonLink>
            <ButtonLink href="/trajectories">Open the explorer</ButtonLink>
          </>
        }
      >
        Import runs of a benchmark or of your own work to see them here by task. The rounds of a game are
        listed with their tournament instead.
      </EmptyState>
    );
  }

  const views = [undefined, ...CUTS].map((show) => ({
    name: show ? CUT_NAMES[show] : "All",
    href: hrefOf({ show }),
    isCurrent: show === view.show,
    count: counts[show ?? "all"],
  }));
  return (
    <Page title="Tasks" width="full">
      <SearchBar selection={selection} />
      <Card>
        <div className="border-b p-2">
          <ViewLinks label="Outcomes" views={views} />
        </div>
        <TaskTable {...{ rows, view, hrefOf }} />
        {rows.length === 0 && (
          <p className="border-t px-6 py-12 text-center text-muted">
            {counts.all > 0
              ? "No task ended this way."
              : "No task has a run that matches. Loosen or clear the filters."}
          </p>
        )}
      </Card>
      <Pager
        previous={hasPrevious && hrefOf({ before: rows[0]?.id })}
        next={hasNext && hrefOf({ after: rows.at(-1)?.id })}
      >
        {plural(counts[view.show ?? "all"], "task")}
        {Object.keys(selection).length > 0 && ", counting only the runs that match"}
      </Pager>
    </Page>
  );
}
