import type { TurnView } from "@/lib/review/turn-view";
import type { RewritePart } from "@/lib/trajectory/model/rewrite-text";
import { href } from "../../helpers/href";
import { JudgeBadge } from "../../turn/judge-badge";
import { MarkedWords, type Marks } from "../../turn/marked-words";
import { OriginBadge } from "../../turn/origin-badge";
import { RewriteParts } from "../../turn/rewrite-parts";
import { Thought } from "../../turn/thought";
import { Card, CardTitle } from "../../ui/card";
import { Link } from "../../ui/link";
import { KeyButton } from "../key-button";
import type { Handlers } from "../keys";
import { DiffWords } from "./diff-words";
import { FactsDiff } from "./facts-diff";
import { RewriteEditor } from "./rewrite-editor";
import { SentencePairs } from "./sentence-pairs";
import { modeAfter, type DiffMode } from "./use-diff-mode";
import type { Edit } from "./use-edit";
import type { Focus } from "./use-focus";

interface Props {
  turn: TurnView;
  edit: Edit;
  mode: DiffMode;
  handlers: Handlers;
  focus: Focus;
}

/** The original thought against its rewrite. */
export function Reasoning({ turn, edit, mode, handlers, focus }: Props) {
  const { rewrite } = turn;
  const comparison = edit.draft ? null : turn.comparison;
  // Against no thought, every word is new, and marking them all would say nothing.
  const spans = turn.thought.head === "" ? undefined : comparison?.diff;

  const marksIn = (part: RewritePart): Marks => ({
    specifics: rewrite?.specifics.filter((one) => one.part === part) ?? [],
    findings: rewrite?.findings.filter((one) => one.part === part) ?? [],
    chosen: focus.finding,
    onFollow: focus.follow,
  });
  const isUnified = spans !== undefined && mode === "unified";
  const renderPart = (part: RewritePart) => {
    const marks = marksIn(part);
    return spans ? (
      <DiffWords
        spans={spans.filter((span) => span.part === part)}
        show={isUnified ? "both" : "after"}
        marks={marks}
      />
    ) : (
      <MarkedWords text={rewrite?.[part] ?? ""} marks={marks} />
    );
  };
  const caption = rewrite && (
    <>
      Version {rewrite.version} <OriginBadge rewrite={rewrite} />
      <JudgeBadge passed={rewrite.judgePassed} />
      <KeyButton name="diffMode" handlers={handlers} tone="quiet" className="-mr-2 ml-auto h-7! capitalize">
        {modeAfter(mode)}
      </KeyButton>
    </>
  );

  const facts = comparison && rewrite && <FactsDiff facts={comparison.facts} specifics={rewrite.specifics} />;

  if (comparison && rewrite && mode === "sentences") {
    return (
      <Card className="overflow-hidden">
        <SentencePairs {...{ turn, rewrite, caption, marksIn, focus }} rows={comparison.rows} />
        {facts}
      </Card>
    );
  }
  if (isUnified) {
    return (
      <Card aria-label="Rewrite">
        <CardTitle title="Original thought and rewrite">{caption}</CardTitle>
        <RewriteParts render={renderPart} />
        {facts}
      </Card>
    );
  }
  return (
    <Card className="overflow-hidden">
      <div className="grid max-md:divide-y md:grid-cols-2 md:divide-x">
        <section aria-label="Original thought" className="min-w-0">
          <CardTitle title={turn.refused ? "The reply" : "Original thought"} />
          <Thought turn={turn}>{spans && <DiffWords spans={spans} show="before" />}</Thought>
        </section>
        <section aria-label="Rewrite" className="min-w-0">
          <CardTitle title={edit.draft ? "Editing" : "Rewrite"}>
            {edit.draft ? "Saving adds a version, pending like any other" : caption}
          </CardTitle>
          {edit.draft && <RewriteEditor draft={edit.draft} edit={edit} />}
          {!edit.draft && (rewrite ? <RewriteParts render={renderPart} /> : <NoRewrite turn={turn} />)}
        </section>
      </div>
      {facts}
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
      ) : turn.status === "pending" ? (
        "A spot check shows the rewrites of its drawn turns only."
      ) : turn.sourceMasked ? (
        "Its source marks this reply as not to be trained on. It is not rewritten and carries no loss."
      ) : (
        `${turn.refused ? "The agent’s scaffold refused this reply, so nothing ran" : "This reply ran no command"}. It is not rewritten and carries no loss.`
      )}
    </p>
  );
}
