import { randomUUID } from "node:crypto";
import type { ReactNode } from "react";
import { orNotFound, type Query } from "@/app/_server/page-input";
import { QualityCard } from "@/components/behavior/quality-card";
import { TrajectoryAnswers } from "@/components/questions/answers";
import { TrajectoryFacts } from "@/components/reader/facts";
import { HoldOutTournament } from "@/components/reader/hold-out-tournament";
import { Reader } from "@/components/reader/reader";
import { TABS, type Tab } from "@/components/reader/tabs";
import { RunOpening } from "@/components/reader/turns/opening";
import { RoundCard } from "@/components/trajectories/round-card";
import { SelectionActions } from "@/components/trajectories/selection-actions";
import { Patch } from "@/components/turn/code/patch";
import { explainScore } from "@/lib/behavior/read-behavior";
import { answersAbout } from "@/lib/curation/questions/read-answers";
import { covers } from "@/lib/platform/auth/roles";
import { loadPatch } from "@/lib/review/display/patch/load-patch";
import { loadLandmarks } from "@/lib/review/reader/landmarks";
import { loadOpening } from "@/lib/review/turn-view";
import { getTrajectory, loadTitles } from "@/lib/trajectory/list-trajectories";
import { loadRound } from "@/lib/trajectory/load-round";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { closingAnswerOf } from "@/lib/turns/change-turns";
import { guardPage } from "../../_server/person";
import { OtherRuns } from "../tasks/other-runs";

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<Query>;
}

export async function generateMetadata({ params }: Props) {
  await guardPage("viewer");
  const { id } = await params;
  return { title: (await loadTitles([id]))[id] ?? "Trajectory" };
}

export default async function TrajectoryPage({ params, searchParams }: Props) {
  const person = await guardPage("viewer");
  const query = await searchParams;
  const trajectory = await orNotFound(getTrajectory((await params).id));
  const tab = TABS.find((one) => one === query.tab) ?? "turns";
  const [landmarks, answerTurn, content] = await Promise.all([
    loadLandmarks(trajectory.id),
    closingAnswerOf(trajectory.id),
    CONTENTS[tab](trajectory),
  ]);
  return (
    <Reader
      key={trajectory.id}
      {...{ trajectory, landmarks, tab, answerTurn }}
      revision={randomUUID()}
      reviewer={covers(person.role, "reviewer") ? person.name : null}
    >
      {content}
    </Reader>
  );
}

/** Only the open tab is loaded. The browser fetches the turns themselves, as they come into view. */
const CONTENTS: Record<Tab, (trajectory: TrajectoryRow) => ReactNode | Promise<ReactNode>> = {
  turns: async (trajectory) => (
    <RunOpening trajectory={trajectory} opening={await loadOpening(trajectory.id)} />
  ),
  patch: async ({ id }) => <Patch patch={await loadPatch(id)} />,
  runs: (trajectory) => <OtherRuns trajectory={trajectory} />,
  details,
};

async function details(trajectory: TrajectoryRow) {
  const { id, tournamentId, tournamentHeldOut } = trajectory;
  const [explanation, round, answers] = await Promise.all([
    explainScore(id),
    loadRound(trajectory),
    answersAbout(id),
  ]);
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <SelectionActions selection={{ ids: [id] }} counts={trajectory} />
        {tournamentId && <HoldOutTournament trajectoryId={id} isHeld={tournamentHeldOut} />}
      </div>
      <TrajectoryFacts trajectory={trajectory} />
      <TrajectoryAnswers answers={answers} />
      {round && <RoundCard round={round} />}
      <QualityCard trajectory={trajectory} explanation={explanation} />
    </>
  );
}
