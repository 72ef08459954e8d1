"use client";

import type { ReactNode } from "react";
import { linkToRunAction } from "@/app/tournaments/actions";
import { useAction } from "../helpers/use-action";
import { Select } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

interface Props {
  name: string;
  runId?: string;
  runs: [id: string, label: string][];
  children: ReactNode;
}

export function RunLink({ name, runId = "", runs, children }: Props) {
  const { busy, error, run } = useAction();
  if (runs.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-3">
      <Select
        data-needs="reviewer"
        aria-label="The training run that made the student"
        className="w-60"
        value={runId}
        disabled={busy}
        onChange={({ target }) => run(() => linkToRunAction({ name, runId: target.value || null }))}
      >
        <option value="">No training run linked</option>
        {runs.map(([id, label]) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </Select>
      {children}
      <ErrorNotice error={error} />
    </div>
  );
}
