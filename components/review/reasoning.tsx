import Link from "next/link";
import type { TurnView } from "@/lib/review/turn-view";
import { OriginBadge } from "../turn/origin-badge";
import { RewriteParts } from "../turn/rewrite-parts";
import { visible } from "../turn/terminal-text";
import { Thought } from "../turn/thought";
import { Card, CardTitle } from "../ui/card";
import { href } from "../ui/href";
import { DiffWords } from "./diff-words";
import { KeyButton } from "./key-button";
import type { Handlers } from "./keys";
import { RewriteEditor } from "./rewrite-editor";
import type { DiffMode } from "./use-diff-mode";
import type { Edit } from "./use-edit";

/** The original thought against its rewrite. */
export function Reasoning({
  turn,
  edit,
  mode,
  handlers,
}: {
  turn: TurnView;
  edit: Edit;
  mode: DiffMode;
  handlers: Handlers;
}) {
  const { rewrite, diff } = turn;
  // Against no thought, every word is new, and marking them all would say nothing.
  const spans = turn.thought.head === "" || edit.draft ? null : diff;
  const rewriteFacts = rewrite && (
    <>
      Version {rewrite.version} <OriginBadge rewrite={rewrite} />
      {spans && (
        <KeyButton name="diffMode" handlers={handlers} tone="quiet" className="-mr-2 ml-auto h-7!">
          {mode === "split" ? "Unified" : "Split"}
        </KeyButton>
      )}
    </>
  );

  if (spans && mode === "unified") {
    return (
      <Card aria-label="Rewrite">
        <CardTitle title="Original thought and rewrite">{rewriteFacts}</CardTitle>
        <RewriteParts
          render={(part) => <DiffWords spans={spans.filter((span) => span.part === part)} show="both" />}
        />
      </Card>
    );
  }
  return (
    <Card className="grid overflow-hidden max-md:divide-y md:grid-cols-2 md:divide-x">
      <section aria-label="Original thought" className="min-w-0">
        <CardTitle title={turn.refused ? "The reply" : "Original thought"} />
        <Thought turn={turn}>{spans && <DiffWords spans={spans} show="before" />}</Thought>
      </section>
      <section aria-label="Rewrite" className="min-w-0">
        <CardTitle title={edit.draft ? "Editing" : "Rewrite"}>
          {edit.draft ? "Saving adds a version, pending like any other" : rewriteFacts}
        </CardTitle>
        {edit.draft && <RewriteEditor draft={edit.draft} edit={edit} />}
        {!edit.draft && rewrite && (
          <RewriteParts
            render={(part) =>
              spans ? (
                <DiffWords spans={spans.filter((span) => span.part === part)} show="after" />
              ) : (
                visible(rewrite[part])
              )
            }
          />
        )}
        {!edit.draft && !rewrite && <NoRewrite turn={turn} />}
      </section>
    </Card>
  );
}

function NoRewrite({ turn }: { turn: TurnView }) {
  return (
    <p className="px-3 pb-3 leading-relaxed text-muted">
      {turn.status === "unwritten" ? (
        <>
          This turn has no rewrite yet.{" "}
          <Link className="link" href={href("/rewrite", { ids: turn.trajectoryId })}>
            Rewrite this trajectory
          </Link>
          , or choose Edit to write one yourself.
        </>
      ) : (
        `${turn.refused ? "The agent’s scaffold refused this reply, so nothing ran" : "This reply ran no command"}. It is not rewritten and carries no loss.`
      )}
    </p>
  );
}
