import clsx from "clsx";
import { memo } from "react";
import type { PlainTurnView } from "@/lib/review/turn-view";
import { reviewHref, turnHref } from "../../helpers/href";
import { Commands } from "../../turn/commands";
import { Messages } from "../../turn/messages";
import { OriginBadge } from "../../turn/origin-badge";
import { RewriteParts } from "../../turn/rewrite-parts";
import { Risks } from "../../turn/risks";
import { StatusBadge } from "../../turn/status";
import { Tags } from "../../turn/tags";
import { Thought } from "../../turn/thought";
import { Badge } from "../../ui/badge";
import { Button, ButtonLink } from "../../ui/button";
import { Card, CardTitle } from "../../ui/card";
import { Link } from "../../ui/link";
import { Notice } from "../../ui/notice";
import { useListItem } from "../use-list-item";
import { BadActionButton, BadActionNotice } from "./bad-action";

interface Props {
  turnIndex: number;
  isCurrent: boolean;
  /** It is the run's closing answer. */
  isAnswer: boolean;
}

/** A turn in the order that it happened: thought, command, result. `data-part` is how a search finds each. */
export const TurnCard = memo(function TurnCard({ turnIndex, isCurrent, isAnswer }: Props) {
  const { item: turn, error, retry } = useListItem<PlainTurnView>("turns", turnIndex);
  const frame = clsx("divide-y overflow-hidden", isCurrent && "border-accent");
  if (!turn) {
    return (
      <div aria-busy={!error} className={clsx("h-72 rounded-lg border bg-surface", frame)}>
        <CardTitle title={`Turn ${turnIndex}`} />
        {error && (
          <Notice tone="bad" action={<Button onClick={retry}>Try again</Button>}>
            This turn could not be loaded. {error.message}
          </Notice>
        )}
      </div>
    );
  }

  const { trajectoryId, rewrite, commands, result } = turn;
  const canBeRejected = isAnswer && !turn.sourceMasked;
  return (
    <Card aria-label={`Turn ${turnIndex}`} className={clsx("group/turn", frame)}>
      <CardTitle
        title={
          <Link href={turnHref(trajectoryId, turnIndex)} className="hover:underline">
            Turn {turnIndex}
          </Link>
        }
      >
        <Tags tags={turn.tags} />
        {canBeRejected ? (
          <Badge tone={turn.badAction ? "bad" : "neutral"}>
            {turn.badAction ? "Rejected answer" : "Closing answer"}
          </Badge>
        ) : (
          turn.status !== "unwritten" && <StatusBadge turn={turn} />
        )}
        {rewrite && <OriginBadge rewrite={rewrite} />}
        <span
          className={clsx(
            "ml-auto flex items-center gap-1",
            !isCurrent && "group-hover/turn:opacity-100 focus-within:opacity-100 pointer-fine:opacity-0",
          )}
        >
          <BadActionButton turn={turn} isCurrent={isCurrent} isAnswer={canBeRejected} />
          <ButtonLink tone="quiet" className="h-6! px-1.5! font-normal!" href={reviewHref({}, turn)}>
            Open in review
          </ButtonLink>
        </span>
      </CardTitle>
      {(rewrite !== null || turn.thought.head !== "") && (
        <div className="grid divide-x lg:auto-cols-fr lg:grid-flow-col [&>*]:min-w-0 [&>*]:pt-3">
          <div data-part="thought">
            <Thought turn={turn} />
          </div>
          {rewrite && (
            <div data-part="rewrite">
              <RewriteParts render={(part) => rewrite[part]} />
            </div>
          )}
        </div>
      )}
      {commands.length > 0 && (
        <div data-part="command">
          <Commands commands={commands} />
        </div>
      )}
      <BadActionNotice turn={turn} isAnswer={canBeRejected} />
      <Risks risks={turn.risks} />
      {result.length > 0 && (
        <div data-part="result">
          <Messages messages={result} address={{ trajectoryId, turnIndex, part: "result" }} labelled />
        </div>
      )}
    </Card>
  );
});
