import { notFound, redirect } from "next/navigation";
import { FreshOnly } from "@/components/review/fresh-only";
import { NothingToReview } from "@/components/review/nothing-to-review";
import { ReviewScreen } from "@/components/review/review-screen";
import { explainEmptyQueue } from "@/lib/review/queue/empty-queue";
import { openQueue } from "@/lib/review/queue/open-queue";
import { firstPendingIn } from "@/lib/review/queue/trajectory-outline";
import { getTrajectory } from "@/lib/trajectory/list-trajectories";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";
import type { TurnRef } from "@/lib/trajectory/model/status";
import { describeSelection } from "@/lib/trajectory/selection/describe-selection";
import {
  checkedSelection,
  lenient,
  ordinalParameter,
  orNotFound,
  queueFrom,
  type Query,
} from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Review" };

export default async function ReviewPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { name: reviewer } = await guardPage("reviewer");
  const loadId = crypto.randomUUID();
  return (
    <FreshOnly key={loadId} loadId={loadId}>
      {await screenFor(await searchParams, reviewer)}
    </FreshOnly>
  );
}

async function screenFor(query: Query, reviewer: string) {
  await checkedSelection(query);
  const { queue, start } = await openQueue(queueFrom(query), await turnFrom(query), reviewer);
  const filter = Object.keys(queue.selection).length > 0 ? describeSelection(queue.selection) : null;
  if (start) return <ReviewScreen {...{ queue, filter, start, reviewer }} />;
  if (queue.spotCheck !== undefined) redirect(`/spot-checks/${queue.spotCheck}`);
  const facts = await explainEmptyQueue(queue, reviewer);
  return <NothingToReview {...{ queue, filter, facts, reviewer }} />;
}

async function turnFrom(query: Query): Promise<TurnRef | null> {
  const trajectoryId = lenient(trajectoryIdSchema, query.trajectory);
  if (!trajectoryId) return null;
  const { turns } = await orNotFound(getTrajectory(trajectoryId));
  if (turns === 0) redirect(`/trajectories/${trajectoryId}`);
  const turnIndex = lenient(ordinalParameter, query.turn);
  if (turnIndex === undefined) return firstPendingIn(trajectoryId);
  return turnIndex <= turns ? { trajectoryId, turnIndex } : notFound();
}
