import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "@/lib/platform/text/plural";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import type { TurnView } from "@/lib/review/turn-view";
import { Commands } from "../../turn/commands";
import { Messages } from "../../turn/messages";
import { Risks } from "../../turn/risks";
import { Tags } from "../../turn/tags";
import { Badge } from "../../ui/badge";
import { Card, CardTitle } from "../../ui/card";
import { KeyButton } from "../key-button";
import type { Handlers } from "../keys";
import { singleMessageFacts, Observation } from "./observation";
import { Reasoning } from "./reasoning";
import type { DiffMode } from "./use-diff-mode";
import type { Edit } from "./use-edit";
import type { Focus } from "./use-focus";

interface Props {
  turn: TurnView;
  before: OutlineTurn | undefined;
  edit: Edit;
  focus: Focus;
  diffMode: DiffMode;
  resultShown: boolean;
  handlers: Handlers;
  /** Notices, shown at the top. */
  children: ReactNode;
}

export function TurnPanel({ turn, before, edit, focus, diffMode, resultShown, handlers, children }: Props) {
  const { trajectoryId, turnIndex, commands, result } = turn;
  const lines = turn.observation.reduce((sum, message) => sum + message.lines, 0);
  const isFolded = turn.comparison?.excerpts.some(
    (kept, at) =>
      kept.length < (turn.observation[at]?.lines ?? 0) || kept.some(({ text }) => text.includes("…")),
  );
  return (
    <article aria-label={`Turn ${turnIndex}`} className="mx-auto max-w-[96rem] space-y-2">
      {children}
      <Observation
        {...{ turn, before }}
        place={focus.place}
        onBack={() => focus.follow(null)}
        excerpts={turn.comparison?.excerpts}
        isUnfolded={focus.isUnfolded}
      >
        {isFolded && (
          <KeyButton
            name="unfold"
            handlers={handlers}
            tone="quiet"
            aria-expanded={focus.isUnfolded}
            className="-mr-2 ml-auto h-7!"
          >
            {focus.isUnfolded ? "Fold" : `Unfold ${plural(lines, "line")}`}
          </KeyButton>
        )}
      </Observation>
      <Reasoning {...{ turn, edit, focus, handlers }} mode={diffMode} />
      <Card aria-label="Command" className="divide-y overflow-hidden">
        <CardTitle title={commands.length > 1 ? plural(commands.length, "parallel command") : "Command"}>
          {turn.status === "idle" ? (
            commands.some(({ ran }) => ran) ? (
              "Context only"
            ) : (
              "Nothing ran"
            )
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
        {commands.length > 0 && <Commands commands={commands} isCompact={!focus.isUnfolded} />}
        <Risks risks={turn.risks} />
        {resultShown && result.length > 0 && (
          <div ref={revealOnOpen}>
            <CardTitle title="Result">
              The agent had not seen this yet, so a rewrite must not know it {singleMessageFacts(result)}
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
