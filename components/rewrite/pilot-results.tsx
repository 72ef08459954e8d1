import type { PlainTurnView } from "@/lib/review/turn-view";
import type { Pilot, PilotAnswer, PilotTotals } from "@/lib/rewrite/pilot/pilot";
import { turnTitle, type Titles } from "@/lib/trajectory/model/titles";
import { dollars } from "../helpers/format";
import { href, turnHref } from "../helpers/href";
import { Findings } from "../review/panel/findings";
import { Commands } from "../turn/commands";
import { JudgeBadge } from "../turn/judge-badge";
import { Messages } from "../turn/messages";
import { RewriteParts } from "../turn/rewrite-parts";
import { Thought } from "../turn/thought";
import { Badge } from "../ui/badge";
import { ButtonLink } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Disclosure } from "../ui/disclosure";
import { Link } from "../ui/link";

const COLUMNS = "grid md:auto-cols-fr md:grid-flow-col";

/** `views` has one for each of the pilot's turns. */
export function PilotResults({
  pilot: { selection, recipes, judgeId, judgingCost, turns },
  views,
  titles,
}: {
  pilot: Pilot;
  views: PlainTurnView[];
  titles: Titles;
}) {
  const isJudged = judgeId !== undefined;
  return (
    <>
      <div className={`${COLUMNS} gap-4`}>
        {recipes.map(({ id, name, version, model, price, totals }, column) => (
          <Card key={id} aria-label={`${name} v${version}`} className="flex flex-wrap items-center gap-3 p-4">
            <div className="min-w-0 flex-1 basis-56">
              <h2 className="truncate font-semibold">
                {name} v{version} <span className="font-normal text-muted">{model}</span>
              </h2>
              <p className="text-muted">{summarize(totals, Boolean(price), judgingCost)}</p>
              {isJudged && totals.usable > 0 && (
                <p className="text-muted">{summarizeJudged(turns.map(({ answers }) => answers[column]))}</p>
              )}
            </div>
            <ButtonLink href={href("/rewrite/recipe", { ...selection, from: id, judge: judgeId })}>
              Change it
            </ButtonLink>
            <ButtonLink href={href("/rewrite", { ...selection, recipe: id, judge: judgeId })}>
              Use it
            </ButtonLink>
          </Card>
        ))}
      </div>
      {views.map((turn, row) => (
        <Card key={row} className="divide-y overflow-hidden">
          <CardTitle
            title={
              <Link className="hover:underline" href={turnHref(turn.trajectoryId, turn.turnIndex)}>
                {turnTitle(turn, titles)}
              </Link>
            }
          />
          <Disclosure title="Observation">
            <Messages
              messages={turn.observation}
              address={{ trajectoryId: turn.trajectoryId, turnIndex: turn.turnIndex, part: "observation" }}
            />
          </Disclosure>
          <div className={`${COLUMNS} divide-x *:min-w-0`}>
            <div>
              <CardTitle title="Original thought" />
              <Thought turn={turn} />
            </div>
            {recipes.map(({ id, name, version }, column) => (
              <div key={id}>
                <CardTitle title={`${name} v${version}`}>
                  {isJudged && <JudgeAnswer answer={turns[row]?.answers[column]} />}
                </CardTitle>
                <Answer answer={turns[row]?.answers[column]} />
              </div>
            ))}
          </div>
          <Commands commands={turn.commands} />
        </Card>
      ))}
    </>
  );
}

function summarize(
  { tried, usable, flagged, cost, perUsable }: PilotTotals,
  isPriced: boolean,
  judgingCost: number,
): string {
  if (tried === 0) return "Its rewrites will show here when the pilot stops.";
  if (!perUsable) return `0 of ${tried} usable${isPriced ? ` · ${dollars(cost)} spent` : ""}`;
  const writing = isPriced
    ? `${dollars(1000 * perUsable.cost)} a thousand usable rewrites`
    : "writer’s price unknown";
  // Less than a cent for a thousand is only rounding.
  const judging =
    1000 * judgingCost >= 0.01
      ? `, and ${dollars(1000 * judgingCost)} ${isPriced ? "more to judge them" : "to judge a thousand"}`
      : "";
  return [
    `${usable} of ${tried} usable, ${flagged} flagged`,
    writing + judging,
    `${perUsable.seconds.toFixed(1)} s each`,
  ].join(" · ");
}

function summarizeJudged(answers: (PilotAnswer | undefined)[]): string {
  const count = (passed: boolean | null): number =>
    answers.filter((answer) => answer?.text && answer.judgePassed === passed).length;
  const unanswered = count(null) > 0 ? `, and gave no answer for ${count(null)}` : "";
  return `The judge passed ${count(true)} and faulted ${count(false)}${unanswered}. Faulted turns come first.`;
}

function JudgeAnswer({ answer }: { answer: PilotAnswer | undefined }) {
  if (!answer?.text) return null;
  if (answer.judgePassed) return <JudgeBadge passed />;
  return (
    <Badge tone="warn">{answer.judgePassed === null ? "No answer from the judge" : "Judge faulted"}</Badge>
  );
}

function Answer({ answer }: { answer: PilotAnswer | undefined }) {
  const text = answer?.text;
  if (!text)
    return (
      <p className={`px-3 pb-3 wrap-anywhere ${answer ? "text-bad" : "text-muted"}`}>
        {answer?.error ?? "Not tried yet."}
      </p>
    );
  return (
    <>
      <RewriteParts render={(part) => text[part]} />
      <div className="px-3 pb-3 empty:hidden">
        <Findings findings={answer.findings} />
      </div>
    </>
  );
}
