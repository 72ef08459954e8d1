"use client";

import { useState } from "react";
import type { Group } from "@/lib/checks/finding-groups";
import type { Place } from "@/lib/checks/record/passage";
import type { PlainTurnView } from "@/lib/review/turn-view";
import type { RewritePart } from "@/lib/trajectory/model/rewrite-text";
import { turnTitle, type Titles } from "@/lib/trajectory/model/titles";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { reviewHref } from "../helpers/href";
import { Findings } from "../review/panel/findings";
import { Observation } from "../review/panel/observation";
import { Commands } from "../turn/commands";
import { MarkedWords } from "../turn/marked-words";
import { RewriteParts } from "../turn/rewrite-parts";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";

export function GroupExample({
  turn,
  group,
  selection,
  titles,
}: {
  turn: PlainTurnView;
  group: Group;
  selection: Selection;
  titles: Titles;
}) {
  const { rewrite } = turn;
  const [place, setPlace] = useState<Place | null>(null);
  if (!rewrite) return null;
  const findings = rewrite.findings.filter(
    ({ check, wording }) => check === group.check && wording === group.wording,
  );
  const renderPart = (part: RewritePart) => {
    const inPart = (one: { part: RewritePart }): boolean => one.part === part;
    const marks = {
      specifics: rewrite.specifics.filter(inPart),
      findings: findings.filter(inPart),
      chosen: findings[0],
      onFollow: setPlace,
    };
    return <MarkedWords text={rewrite[part]} marks={marks} />;
  };
  return (
    <article
      aria-label={turnTitle(turn, titles)}
      className="grid items-start gap-3 border-t pt-4 *:min-w-0 md:grid-cols-2"
    >
      <Observation turn={turn} place={place} onBack={() => setPlace(null)} />
      <Card className="overflow-hidden">
        <CardTitle title={turnTitle(turn, titles)}>
          <Link className="ml-auto link" href={reviewHref(selection, turn)}>
            Open in review
          </Link>
        </CardTitle>
        <RewriteParts render={renderPart} />
        <div className="border-y px-3 py-1">
          <Findings findings={findings} />
        </div>
        <Commands commands={turn.commands} />
      </Card>
    </article>
  );
}
