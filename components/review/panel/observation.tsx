import type { ReactNode } from "react";
import type { Place } from "@/lib/checks/record/passage";
import type { ExcerptLine } from "@/lib/review/compare/excerpt";
import type { MessageView } from "@/lib/review/display/message-view";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import type { PlainTurnView } from "@/lib/review/turn-view";
import { Evidence } from "../../turn/evidence";
import { MessageFacts, Messages } from "../../turn/messages";
import { Button } from "../../ui/button";
import { Card, CardTitle } from "../../ui/card";
import { Excerpts } from "./excerpts";

export const singleMessageFacts = ([only, another]: MessageView[]) =>
  only && !another && <MessageFacts message={only} />;

function describe({ turnIndex, part }: Place, now: number): string {
  if (part === "system") return "In the system prompt";
  if (part === "command") return `In the agent’s own command at turn ${turnIndex}`;
  const shownBy = part === "result" ? turnIndex : turnIndex - 1;
  if (shownBy === 0) return "In the task";
  if (shownBy >= now) return `In the result of turn ${shownBy}, which the agent had not seen yet`;
  return shownBy === now - 1
    ? "What the agent had just seen"
    : `Seen earlier, in the result of turn ${shownBy}`;
}

/** What the agent had just seen, or the place that a specific in the rewrite leads to. */
export function Observation({
  turn,
  before,
  place,
  onBack,
  excerpts,
  isUnfolded = false,
  children,
}: {
  /** The turn whose result it is. */
  before?: OutlineTurn;
  turn: PlainTurnView;
  place: Place | null;
  onBack: () => void;
  /** The lines to fold it to. */
  excerpts?: ExcerptLine[][];
  isUnfolded?: boolean;
  /** A control at the end of its title line. */
  children?: ReactNode;
}) {
  const { trajectoryId, turnIndex, observation } = turn;
  const address = { trajectoryId, turnIndex, part: "observation" } as const;
  const isHere = place?.turnIndex === turnIndex && place.part === "observation";
  const shown = isHere ? observation[place.message]?.text : undefined;
  const caption =
    turnIndex === 1
      ? "The task"
      : observation.length > 0
        ? "What the agent had just seen"
        : "The agent saw nothing new";
  return (
    <Card aria-label="Observation" className="divide-y overflow-hidden">
      <CardTitle title={place && !isHere ? "Evidence" : "Observation"}>
        {place ? (
          describe(place, turnIndex)
        ) : before?.summary && observation.length > 0 ? (
          <span className="max-w-[60%] truncate">
            After <code className="text-ink">{before.summary}</code>
          </span>
        ) : (
          caption
        )}
        {(!place || isHere) && singleMessageFacts(observation)}
        {place && (
          <Button tone="quiet" className="-mr-2 ml-auto h-7!" onClick={onBack}>
            Back to the observation
          </Button>
        )}
        {!place && children}
      </CardTitle>
      {place && (
        <Evidence {...{ trajectoryId, place }} known={shown?.omitted === 0 ? shown.head : undefined} />
      )}
      {!place && excerpts && observation.length > 0 && (
        <Excerpts messages={observation} {...{ excerpts, address, isUnfolded }} />
      )}
      {!place && !excerpts && observation.length > 0 && (
        <Messages messages={observation} fromEnd={before?.tags.includes("check")} address={address} />
      )}
    </Card>
  );
}
