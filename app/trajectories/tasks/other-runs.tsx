import { compareHref, taskHref } from "@/components/tasks/addresses";
import { RunTable } from "@/components/tasks/run-table";
import { Card, CardTitle } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { listRunsOf } from "@/lib/curation/tasks/read-task";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";

/** The other runs of a trajectory's task, each with a link that opens it beside this one. */
export async function OtherRuns({ trajectory }: { trajectory: Pick<TrajectoryRow, "id" | "task"> }) {
  const { id, task } = trajectory;
  const { runs = [], hasMore = false } = task ? await listRunsOf(task) : {};
  const hasOthers = runs.some((run) => run.id !== id);
  return (
    <Card>
      <CardTitle title="Runs of this task">
        {hasMore && `The first ${runs.length}`}
        {task && runs.length > 0 && (
          <Link className="ml-auto link" href={taskHref(task)}>
            Open the task
          </Link>
        )}
      </CardTitle>
      {hasOthers ? (
        <RunTable
          runs={runs}
          control={(run, name) =>
            run.id === id ? (
              <span className="text-muted">This run</span>
            ) : (
              <Link className="link" aria-label={`Side by side with ${name}`} href={compareHref(id, run.id)}>
                Side by side
              </Link>
            )
          }
        />
      ) : (
        <p className="border-t px-6 py-12 text-center text-muted">
          {task ? "No other run of this task has been imported." : "This run’s source records no task."}
        </p>
      )}
    </Card>
  );
}
