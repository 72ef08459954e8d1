import { redirect } from "next/navigation";
import { FreshOnly } from "@/components/review/fresh-only";
import { NothingToReview } from "@/components/review/nothing-to-review";
import { ReviewScreen } from "@/components/review/review-screen";

import { firstPendingTurn, loadRail, neighboursOf } from "@/lib/review/review-queue";
import { loadTurnView } from "@/lib/review/turn-view";
import { countTurns } from "@/lib/trajectory/count-turns";
import { trajectoryIdSchema } from "@/lib/trajectory/inputs";
import { getTrajectory } from "@/lib/trajectory/list-trajectories";
import { lenient, ordinalParameter, orNotFound, selectionFrom, type Query } from "../_server/page-input";

export const metadata = { title: "Review" };

export default async function ReviewPage({ searchParams }: { searchParams: Promise<Query> }) {
  const loadId = crypto.randomUUID();
  return (
    <FreshOnly key={loadId} loadId={loadId}>
      {await screenFor(await searchParams)}
    </FreshOnly>
  );
}

async function screenFor(query: Query) {
  const selection = selectionFrom(query);
  const trajectoryId =
    lenient(trajectoryIdSchema, query.trajectory) ?? (await firstPendingTurn(selection))?.trajectoryId;
  if (!trajectoryId) return <NothingToReview selection={selection} counts={await countTurns(selection)} />;

  const [trajectory, rail, neighbours, totals] = await Promise.all([
    orNotFound(getTrajectory(trajectoryId)),
    loadRail(trajectoryId),
    neighboursOf(trajectoryId, selection),
    countTurns(selection),
  ]);
  if (rail.length === 0) redirect(`/trajectories/${trajectoryId}`);
  const turnIndex =
    lenient(ordinalParameter, query.turn) ?? rail.find(({ status }) => status === "pending")?.turnIndex ?? 1;
  const first = await orNotFound(loadTurnView({ trajectoryId, turnIndex }));
  const pendingElsewhere = neighbours.nextPending ? Math.max(0, totals.pending - trajectory.pending) : 0;

  return <ReviewScreen {...{ selection, trajectory, rail, neighbours, first, pendingElsewhere }} />;
}
