import { lenient, ordinalParameter, orNotFound, selectionFrom, type Query } from "@/app/_server/page-input";
import { QualityCard } from "@/components/behavior/quality-card";
import { RiskList } from "@/components/behavior/risk-list";
import { turnHref } from "@/components/helpers/href";
import { TrajectoryAnswers } from "@/components/questions/answers";
import { Pager } from "@/components/trajectories/pager";
import { RoundCard } from "@/components/trajectories/round-card";
import { SearchHighlight } from "@/components/trajectories/search-highlight";
import { SelectionActions } from "@/components/trajectories/selection-actions";
import { TrajectoryFacts } from "@/components/trajectories/trajectory-facts";
import { TrajectoryOpening } from "@/components/trajectories/trajectory-opening";
import { TurnCard } from "@/components/trajectories/turn-card";
import { Page } from "@/components/ui/page";
import { explainScore } from "@/lib/behavior/read-behavior";
import { answersAbout } from "@/lib/curation/questions/read-answers";
import { loadOpening, loadPlainViews } from "@/lib/review/turn-view";
import { getTrajectory, loadTitles } from "@/lib/trajectory/list-trajectories";
import { loadRound } from "@/lib/trajectory/load-round";
import { closingAnswerOf } from "@/lib/turns/change-turns";
import { guardPage } from "../../_server/person";

const TURNS_A_PAGE = 30;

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
  await guardPage("viewer");
  const query = await searchParams;
  const trajectory = await orNotFound(getTrajectory((await params).id));
  const { id } = trajectory;
  const { search } = selectionFrom(query);
  const asked = lenient(ordinalParameter, query.turn);
  const wanted = Math.min(asked ?? 1, Math.max(trajectory.turns, 1));
  const from = wanted - ((wanted - 1) % TURNS_A_PAGE);
  const to = Math.min(from + TURNS_A_PAGE - 1, trajectory.turns);
  const [opening, turns, explanation, round, answer] = await Promise.all([
    from === 1 && loadOpening(id),
    loadPlainViews(id, { from, to }),
    explainScore(id),
    loadRound(trajectory),
    closingAnswerOf(id),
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
      title={trajectory.title}
      width="full"
      actions={<SelectionActions selection={{ ids: [id] }} counts={trajectory} />}
    >
      <TrajectoryFacts trajectory={trajectory} />
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_27rem]">
        <aside className="min-w-0 space-y-4 xl:sticky xl:top-16 xl:order-last xl:max-h-[calc(100dvh-5rem)] xl:overflow-y-auto">
          <RiskList trajectoryId={id} risks={explanation.risks} />
          <QualityCard trajectory={trajectory} explanation={explanation} />
          <TrajectoryAnswers answers={await answersAbout(id)} />
          {round && <RoundCard round={round} />}
        </aside>
        <div id="turn-0" className="min-w-0 scroll-mt-16 space-y-4">
          {opening && <TrajectoryOpening trajectory={trajectory} opening={opening} />}
          {pager}
          {turns.map((turn) => (
            <TurnCard
              key={turn.turnIndex}
              turn={turn}
              isLinked={turn.turnIndex === asked}
              isAnswer={turn.turnIndex === answer}
            />
          ))}
          {pager}
        </div>
      </div>
      {search && <SearchHighlight text={search} within={`turn-${asked ?? 0}`} />}
    </Page>
  );
}
