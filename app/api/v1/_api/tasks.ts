import { ordinalParameter } from "@/app/_server/page-input";
import { listTasks } from "@/lib/curation/tasks/list-tasks";
import { taskRowSchema, taskViewSchema } from "@/lib/curation/tasks/task-row";
import { FilmroomError } from "@/lib/platform/errors";
import { requireKnownNames } from "@/lib/trajectory/selection/known-names";
import { selectionSchema } from "@/lib/trajectory/selection/selection";
import { endpoint } from "./endpoint";
import { pageOf, pagingSchema } from "./paging";

export const TASKS = [
  endpoint(
    {
      id: "listTasks",
      method: "GET",
      path: "/tasks",
      role: "viewer",
      summary: "The tasks of the selected trajectories, with their outcomes by model",
      parameters: selectionSchema.omit({ ids: true }).extend(taskViewSchema.shape).extend(pagingSchema.shape),
      answer: pageOf(taskRowSchema),
    },
    async ({ parameters: { limit, after, show, sort, order, ...selection } }) => {
      await requireKnownNames(selection);
      const anchor = ordinalParameter.optional().safeParse(after);
      if (!anchor.success)
        throw new FilmroomError("invalid", "`after` must be the `next` of the page before.");
      const page = await listTasks(selection, { show, sort, order, size: limit, after: anchor.data });
      // An empty page would pass for the end.
      if (page.isAnchorGone)
        throw new FilmroomError(
          "not-found",
          "The task that this page follows is no longer listed. Start again.",
        );
      return { items: page.rows, next: page.hasNext ? `${page.rows.at(-1)?.id}` : null };
    },
  ),
];
