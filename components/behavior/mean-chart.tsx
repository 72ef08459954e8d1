"use client";

import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import type { Figure } from "@/lib/behavior/report-figures";
import { AXIS, TOOLTIP } from "../ui/chart";
import { colorOf, seriesName, type SeriesGroup } from "./series";

const meanAt =
  (position: number) =>
  ({ cells }: Figure["rows"][number]): number | null => {
    const cell = cells[position];
    return cell?.size ? cell.sum / cell.size : null;
  };

/** The table under it says the same, so it is hidden from screen readers. */
export function MeanChart({ rows, groups }: { rows: Figure["rows"]; groups: SeriesGroup[] }) {
  return (
    <div aria-hidden className="p-3">
      <LineChart data={rows} responsive accessibilityLayer={false} width="100%" height={200}>
        <CartesianGrid stroke="var(--color-line)" vertical={false} />
        <XAxis dataKey="label" padding={{ left: 24, right: 24 }} {...AXIS} />
        <YAxis domain={[0, 1]} width={36} {...AXIS} />
        <Tooltip {...TOOLTIP} formatter={(value) => Number(value).toFixed(2)} />
        {groups.map(({ name }, position) => (
          <Line
            key={name}
            name={seriesName(name, groups)}
            dataKey={meanAt(position)}
            stroke={colorOf(position)}
            strokeWidth={2}
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </div>
  );
}
