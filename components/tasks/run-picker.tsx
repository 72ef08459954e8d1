"use client";

import { Columns2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { Button, ButtonLink } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { compareHref } from "./addresses";
import { RunTable } from "./run-table";

/** A success and a failure where there are both, since those have the most to show. */
function likelyPair(runs: TrajectoryRow[]): string[] {
  const ended = ["resolved", "unresolved"].flatMap(
    (wanted) => runs.find(({ outcome }) => outcome === wanted) ?? [],
  );
  return [...new Set([...ended, ...runs])].slice(0, 2).map(({ id }) => id);
}

/** A task's runs, of which two can be opened side by side. Ticking a third drops the one that was ticked first. */
export function RunPicker({ runs, children }: { runs: TrajectoryRow[]; children: ReactNode }) {
  const [picked, setPicked] = useState(likelyPair(runs));
  const [a, b] = picked;
  const toggle = (id: string): void =>
    setPicked(picked.includes(id) ? picked.filter((one) => one !== id) : [...picked.slice(-1), id]);
  return (
    <Card>
      <CardTitle title="Runs">
        {children}
        <span className="ml-auto py-1 text-sm">
          {a && b ? (
            <ButtonLink tone="primary" href={compareHref(a, b)}>
              <Columns2 /> Side by side
            </ButtonLink>
          ) : (
            runs.length > 1 && <Button disabled>Tick two runs</Button>
          )}
        </span>
      </CardTitle>
      <RunTable
        runs={runs}
        control={({ id }, name) =>
          runs.length > 1 && (
            <input
              type="checkbox"
              aria-label={`Compare ${name}`}
              className="block accent-solid"
              checked={picked.includes(id)}
              onChange={() => toggle(id)}
            />
          )
        }
      />
    </Card>
  );
}
