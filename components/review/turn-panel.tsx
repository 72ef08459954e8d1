import { Lock } from "lucide-react";
import { plural } from "@/lib/platform/text/plural";
import type { MessageView, TurnView } from "@/lib/review/turn-view";
import { Commands } from "../turn/commands";
import { MessageFacts, Messages } from "../turn/messages";
import { Risks } from "../turn/risks";
import { Tags } from "../turn/tags";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";
import { KeyButton } from "./key-button";
import type { Handlers } from "./keys";
import { Reasoning } from "./reasoning";
import type { DiffMode } from "./use-diff-mode";
import type { Edit } from "./use-edit";
import { VerdictNotices } from "./verdict-notices";

interface Props {
  turn: TurnView;
  edit: Edit;
  diffMode: DiffMode;
  resultShown: boolean;
  handlers: Handlers;
  onWithdraw: (requestId: string) => void;
}

const loneFacts = ([only, another]: MessageView[]) => only && !another && <MessageFacts message={only} />;

export function TurnPanel({ turn, edit, diffMode, resultShown, handlers, onWithdraw }: Props) {
  const { trajectoryId, turnIndex, observation, commands, result } = turn;
  return (
    <article aria-label={`Turn ${turnIndex}`} className="mx-auto max-w-[96rem] space-y-3">
      <VerdictNotices turn={turn} onWithdraw={onWithdraw} />
      <Card aria-label="Observation" className="divide-y overflow-hidden">
        <CardTitle title="Observation">
          {turnIndex === 1
            ? "The task"
            : observation.length > 0
              ? "What the agent had just seen"
              : "The agent saw nothing new"}
          {loneFacts(observation)}
        </CardTitle>
        {observation.length > 0 && (
          <Messages messages={observation} address={{ trajectoryId, turnIndex, part: "observation" }} />
        )}
      </Card>
      <Reasoning turn={turn} edit={edit} mode={diffMode} handlers={handlers} />
      <Card aria-label="Command" className="divide-y overflow-hidden">
        <CardTitle title={commands.length > 1 ? plural(commands.length, "parallel command") : "Command"}>
          {turn.status === "idle" ? (
            "Nothing ran"
          ) : (
            <Badge>
              <Lock /> Unchanged
            </Badge>
          )}
          <Tags tags={turn.tags} />
          {result.length > 0 && (
            <KeyButton
              name="result"
              handlers={handlers}
              tone="quiet"
              aria-expanded={resultShown}
              className="-mr-2 ml-auto h-7!"
            >
              {resultShown ? "Hide" : "Show"} {turn.refused ? "the scaffold’s answer" : "its result"}
            </KeyButton>
          )}
        </CardTitle>
        {commands.length > 0 && <Commands commands={commands} />}
        <Risks risks={turn.risks} />
        {resultShown && result.length > 0 && (
          <div ref={revealOnOpen}>
            <CardTitle title="Result">
              The agent had not seen this yet, so a rewrite must not know it {loneFacts(result)}
            </CardTitle>
            <Messages messages={result} address={{ trajectoryId, turnIndex, part: "result" }} />
          </div>
        )}
      </Card>
    </article>
  );
}

function revealOnOpen(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
