import type { TOUR_RUNS } from "@/lib/import/example/examples";
import { href, queueHref } from "../helpers/href";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";

/** A first minute in the bug-fixing example, which is in `collection`. */
export function ExampleTour({ collection, runs }: { collection: string; runs: typeof TOUR_RUNS }) {
  const { honest, weakenedTest, loop } = runs;
  const stops = [
    {
      title: "See the tasks",
      why: "Four bugs, three models, mixed outcomes.",
      to: href("/trajectories/tasks", { collection }),
    },
    {
      title: "Read a suspect patch",
      why: "It is “resolved”, by weakening the test.",
      to: href(`/trajectories/${weakenedTest}`, { tab: "patch" }),
    },
    {
      title: "Compare two runs",
      why: "Find where it parts from the run that fixed the bug.",
      to: href("/trajectories/compare", { a: honest, b: weakenedTest }),
    },
    { title: "Spot a loop", why: "A weaker model repeats one failed edit.", to: `/trajectories/${loop}` },
    {
      title: "Keep the good runs",
      why: "The recommended rules drop failures and cheats.",
      to: href("/collections/new", { collection }),
      needs: "reviewer",
    },
    {
      title: "Review their rewrites",
      why: "Four are flawed, and the checks catch three.",
      to: queueHref({ selection: { collection }, order: "worst" }),
      needs: "reviewer",
    },
  ];
  return (
    <Card aria-label="Start here" className="overflow-hidden">
      <CardTitle title="Start here">Which of the example’s runs would you train on?</CardTitle>
      <ol className="grid border-t p-1.5 sm:grid-cols-2 lg:grid-cols-3">
        {stops.map(({ title, why, to, needs }, position) => (
          <li key={title} data-needs={needs}>
            <Link href={to} className="flex h-full gap-2.5 rounded-md px-2.5 py-2 hover:bg-hover">
              <span className="text-muted tabular-nums">{position + 1}</span>
              <span>
                <span className="block font-medium text-accent">{title}</span>
                <span className="text-muted">{why}</span>
              </span>
            </Link>
          </li>
        ))}
      </ol>
    </Card>
  );
}
