import clsx from "clsx";
import type { Activity } from "@/lib/curation/tasks/compare/activities";
import type { Overlap, Stretch } from "@/lib/curation/tasks/compare/align";
import type { ComparedTurn, TurnComparison } from "@/lib/curation/tasks/compare/compare-runs";
import { plural } from "@/lib/platform/text/plural";
import { visible } from "../../turn/terminal-text";
import { Card, CardTitle } from "../../ui/card";
import { Table } from "../../ui/table";
import { TurnRow } from "./turn-row";

const KINDS: Record<Activity["kind"], { heading: string; pair: string }> = {
  edit: { heading: "Edited", pair: "edited" },
  test: { heading: "Tests run", pair: "same tests" },
  view: { heading: "Viewed", pair: "viewed" },
  search: { heading: "Searched for", pair: "same search" },
  submit: { heading: "Submitted", pair: "submitted" },
  list: { heading: "Listed files", pair: "listed files" },
  "write-script": { heading: "Wrote a script", pair: "wrote a script" },
  "run-script": { heading: "Ran a script", pair: "ran a script" },
};
const MAX_TARGETS = 5;
/** Fewer turns than this between two pairs are a detour, and not a parting. */
const MIN_PARTING = 5;

const lengthOf = ({ shared, a, b }: Stretch<ComparedTurn>): number => (shared ? 0 : a.length + b.length);

export function AlignedTurns({ stretches, overlap }: TurnComparison) {
  const pairs = stretches.filter(({ shared }) => shared).length;
  const longest = Math.max(MIN_PARTING, ...stretches.map(lengthOf));
  const parting = pairs > 0 ? stretches.find((stretch) => lengthOf(stretch) === longest) : undefined;
  return (
    <>
      {overlap.length > 0 && <OverlapTable overlap={overlap} />}
      <Card aria-label="Turns" className="overflow-clip">
        <CardTitle title="Turns">
          {stretches.length === 0
            ? "Neither run has any."
            : `${plural(pairs, "pair")} of turns did the same thing. The others are shaded.`}
          {parting && (
            <a href="#parting" className="ml-auto link">
              Where they part for longest
            </a>
          )}
        </CardTitle>
        {stretches.map((stretch, at) => (
          <StretchRow key={at} stretch={stretch} isParting={stretch === parting} />
        ))}
      </Card>
    </>
  );
}

function StretchRow({
  stretch: { shared, a, b },
  isParting,
}: {
  stretch: Stretch<ComparedTurn>;
  isParting: boolean;
}) {
  const rows = (turns: ComparedTurn[], side: "A" | "B") => (
    <div className="min-w-0">
      {turns.map((turn) => (
        <TurnRow key={`${turn.trajectoryId}/${turn.turnIndex}`} {...{ turn, side }} />
      ))}
    </div>
  );
  return (
    <div
      id={isParting ? "parting" : undefined}
      className={clsx(
        "grid scroll-mt-32 grid-cols-[minmax(0,1fr)_auto_minmax(0,1fr)] border-t",
        !shared && "bg-sunken",
      )}
    >
      {rows(a, "A")}
      <p
        title={shared?.target}
        className={clsx(
          "w-20 border-x px-1 text-center text-xs leading-7 md:w-28",
          isParting ? "bg-warn-soft font-medium text-warn" : "truncate text-muted",
        )}
      >
        {shared ? KINDS[shared.kind].pair : isParting && "They part"}
      </p>
      {rows(b, "B")}
    </div>
  );
}

function OverlapTable({ overlap }: { overlap: Overlap[] }) {
  return (
    <Card className="overflow-clip text-xs *:border-t-0">
      <Table label="What each run did" headings={["What they did", "Only A", "Both", "Only B"]}>
        {overlap.map(({ kind, onlyA, both, onlyB }) => (
          <tr key={kind} className="align-top">
            <th scope="row" className="font-medium whitespace-nowrap">
              {KINDS[kind].heading}
            </th>
            {[onlyA, both, onlyB].map((targets, column) => (
              <td key={column} className="w-[30%]">
                <Targets targets={targets} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Targets({ targets }: { targets: string[] }) {
  const lines = (some: string[]) =>
    some.map((target) => (
      <p key={target} className="font-mono verbatim">
        {visible(target) || "(none named)"}
      </p>
    ));
  if (targets.length <= MAX_TARGETS) return lines(targets);
  return (
    <>
      {lines(targets.slice(0, MAX_TARGETS - 1))}
      <details>
        <summary className="text-muted">{targets.length - MAX_TARGETS + 1} more</summary>
        {lines(targets.slice(MAX_TARGETS - 1))}
      </details>
    </>
  );
}
