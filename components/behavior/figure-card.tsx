import clsx from "clsx";
import type { Cell, Figure } from "@/lib/behavior/report-figures";
import { percent } from "@/lib/platform/text/percent";
import { formatCount } from "@/lib/platform/text/plural";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { MeanChart } from "./mean-chart";
import { cellHref, colorOf, seriesName, type SeriesGroup } from "./series";

const hasAny = ({ cells }: Figure["rows"][number]): boolean => cells.some(({ sum }) => sum > 0);

/** A bar and its numbers for each row and group. Each leads to the turns behind it. */
export function FigureCard({ figure, groups }: { figure: Figure; groups: SeriesGroup[] }) {
  const { title, note, kind, foldsZeros } = figure;
  const rows = foldsZeros ? figure.rows.filter(hasAny) : figure.rows;
  const absent = figure.rows.filter((row) => !rows.includes(row));
  return (
    <Card aria-label={title} className="divide-y">
      <CardTitle title={title}>{note}</CardTitle>
      {kind === "mean" && <MeanChart rows={rows} groups={groups} />}
      {rows.length > 0 && (
        <div
          role="group"
          aria-label={`${title}, by group`}
          tabIndex={0}
          className="overflow-x-auto px-1 pb-1"
        >
          <table
            className="w-full table-fixed text-xs tabular-nums"
            style={{ minWidth: `${12 + 8 * groups.length}rem`, maxWidth: `${12 + 24 * groups.length}rem` }}
          >
            <thead>
              <tr>
                <td className="w-48" />
                {groups.map(({ name }, at) => (
                  <th key={at} scope="col" title={name} className="p-2 text-left align-bottom font-medium">
                    <span className="line-clamp-2 wrap-anywhere">{seriesName(name, groups)}</span>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={row.label} className="border-t">
                  <th scope="row" className="h-9 px-2 py-1 text-left font-normal wrap-anywhere">
                    {row.label}
                  </th>
                  {groups.map((group, at) => (
                    <td key={at} className="text-muted">
                      <Bar kind={kind} cell={row.cells[at]} color={colorOf(at)} href={cellHref(group, row)} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {absent.length > 0 && (
        <p className="px-3 py-2 text-xs text-muted">
          Not found: {absent.map(({ label }) => label).join(" · ")}
        </p>
      )}
    </Card>
  );
}

interface BarProps {
  kind: Figure["kind"];
  cell?: Cell;
  color: string;
  href: string;
}

function Bar({ kind, cell, color, href }: BarProps) {
  if (!cell?.size) return <span className="px-2">–</span>;
  const { sum, size } = cell;
  const isShare = kind === "share";
  const shape = "block rounded px-2 py-1.5";
  const bar = (
    <>
      <span className="flex flex-wrap justify-between gap-x-2">
        <span className={clsx(sum > 0 && "font-medium text-ink")}>
          {isShare ? percent(sum / size) : (sum / size).toFixed(2)}
        </span>{" "}
        {isShare ? `${formatCount(sum)}/${formatCount(size)}` : `n = ${formatCount(size)}`}
      </span>
      <span className="mt-1 block h-1.5 overflow-hidden rounded-full bg-sunken">
        <span className="block h-full" style={{ width: `${(100 * sum) / size}%`, background: color }} />
      </span>
    </>
  );
  if (isShare && sum === 0) return <span className={shape}>{bar}</span>;
  return (
    <Link href={href} className={clsx(shape, "hover:bg-hover")}>
      {bar}
    </Link>
  );
}
