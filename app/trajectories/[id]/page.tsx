import { lenient, ordinalParameter, orNotFound, type Query } from "@/app/_server/page-input";
import { Pager } from "@/components/trajectories/pager";
import { SelectionActions } from "@/components/trajectories/selection-actions";
import { TrajectoryFacts } from "@/components/trajectories/trajectory-facts";
import { TrajectoryOpening } from "@/components/trajectories/trajectory-opening";
import { TurnCard } from "@/components/trajectories/turn-card";
import { turnHref } from "@/components/ui/href";
import { Page } from "@/components/ui/page";
import { loadOpening, loadTurnViews } from "@/lib/review/turn-view";
import { getTrajectory } from "@/lib/trajectory/list-trajectories";

export const metadata = { title: "Trajectory" };

const TURNS_A_PAGE = 30;

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<Query>;
}

export default async function TrajectoryPage({ params, searchParams }: Props) {
  const trajectory = await orNotFound(getTrajectory((await params).id));
  const { id } = trajectory;
  const wanted = Math.min(
    lenient(ordinalParameter, (await searchParams).turn) ?? 1,
    Math.max(trajectory.turns, 1),
  );
  const from = wanted - ((wanted - 1) % TURNS_A_PAGE);
  const to = Math.min(from + TURNS_A_PAGE - 1, trajectory.turns);
  const [opening, turns] = await Promise.all([
    from === 1 && loadOpening(id),
    loadTurnViews(id, { from, to }),
  ]);
  const pager = trajectory.turns > TURNS_A_PAGE && (
    <Pager
      previous={from > 1 && turnHref(id, from - TURNS_A_PAGE)}
      next={to < trajectory.turns && turnHref(id, to + 1)}
    >
      Turns {from}–{to} of {trajectory.turns}
    </Pager>
  );
  return (
    <Page
      title={trajectory.name}
      actions={<SelectionActions selection={{ ids: [id] }} counts={trajectory} />}
    >
      <TrajectoryFacts trajectory={trajectory} />
      {opening && <TrajectoryOpening trajectory={trajectory} opening={opening} />}
      {pager}
      {turns.map((turn) => (
        <TurnCard key={turn.turnIndex} turn={turn} />
      ))}
      {pager}
    </Page>
  );
}
