import { formatCount, plural } from "@/lib/platform/text/plural";
import { CELL_NAMES, CELLS, type Attempts, type Cell, type Comparison } from "@/lib/results/tasks/comparison";
import { RISK_NAMES, type Risk } from "@/lib/trajectory/model/behavior";
import { dollars } from "../helpers/format";
import { turnHref } from "../helpers/href";
import { compareHref, taskHref } from "../tasks/addresses";
import { ViewLinks } from "../tasks/view-links";
import { Pager } from "../trajectories/pager";
import { Badge, type SoftTone } from "../ui/badge";
import { Card } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";

const PAGE_SIZE = 20;

const TONES: Record<Cell, SoftTone> = {
  regressed: "bad",
  gained: "good",
  neither: "neutral",
  both: "neutral",
};

/** Those that may explain an outcome. */
const SHOWN_RISKS: Risk[] = [
  "edited-tests",
  "looked-up-fix",
  "loop",
  "unfinished",
  "empty-patch",
  "unchecked-submit",
];

interface View {
  show?: Cell;
  /** How many tasks come before the page. */
  after?: number;
}

interface Props extends View {
  comparison: Comparison;
  hrefOf: (view: View) => string;
}

export function PairList({ comparison, show, after = 0, hrefOf }: Props) {
  const { first, second, tasks } = comparison;
  const pairs = comparison.pairs.filter(({ cell }) => !show || cell === show);
  const start = after < pairs.length ? after : 0;
  const views = [undefined, ...CELLS].map((cell) => ({
    name: cell ? CELL_NAMES[cell] : "All",
    href: hrefOf({ show: cell }),
    isCurrent: cell === show,
    count: cell ? comparison[cell] : tasks,
  }));
  const open = (
    <span key="open" className="sr-only">
      Open
    </span>
  );
  return (
    <>
      <Card aria-label="Paired tasks">
        <div className="p-2">
          <ViewLinks label="Changes" views={views} />
        </div>
        <Table label="Tasks" headings={["Task", "Change", first.name, second.name, open]}>
          {pairs.slice(start, start + PAGE_SIZE).map((pair) => (
            <tr key={pair.task}>
              <td className="min-w-56 wrap-anywhere">
                <Link className="mr-1.5 font-medium hover:underline" href={taskHref(pair.task)}>
                  {pair.title}
                </Link>
                {pair.inDataset && (
                  <Badge tone="warn">
                    {pair.inDataset === "task" ? "In the dataset" : "Seen repository"}
                  </Badge>
                )}
              </td>
              <td>
                <Badge tone={TONES[pair.cell]}>{CELL_NAMES[pair.cell]}</Badge>
              </td>
              <AttemptsCell {...pair.first} />
              <AttemptsCell {...pair.second} />
              <td className="text-right whitespace-nowrap">
                <Link className="link" href={compareHref(pair.first.id, pair.second.id)}>
                  Side by side
                </Link>
              </td>
            </tr>
          ))}
        </Table>
        {pairs.length === 0 && (
          <p className="border-t px-6 py-8 text-center text-muted">No task ended this way.</p>
        )}
      </Card>
      {pairs.length > PAGE_SIZE && (
        <Pager
          previous={start > 0 && hrefOf({ show, after: start > PAGE_SIZE ? start - PAGE_SIZE : undefined })}
          next={start + PAGE_SIZE < pairs.length && hrefOf({ show, after: start + PAGE_SIZE })}
        >
          {formatCount(start + 1)}–{formatCount(Math.min(start + PAGE_SIZE, pairs.length))} of{" "}
          {plural(pairs.length, "task")}
        </Pager>
      )}
    </>
  );
}

function AttemptsCell({ runs, resolved, id, turns, cost, risks }: Attempts) {
  const outcome = resolved > 0 ? "Resolved" : "Unresolved";
  return (
    <td>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5 whitespace-nowrap">
        <Link className="hover:underline" href={turnHref(id)}>
          {runs > 1 ? `${resolved} of ${runs} resolved` : outcome}
        </Link>
        <span className="text-xs text-muted tabular-nums">
          {plural(turns, "turn")}
          {cost ? ` · ${dollars(cost)}` : ""}
        </span>
        {SHOWN_RISKS.filter((risk) => risks.includes(risk)).map((risk) => (
          <Badge key={risk}>{RISK_NAMES[risk]}</Badge>
        ))}
      </div>
    </td>
  );
}
