import { BULK_ACTIONS } from "./bulk-actions";
import { COLLECTIONS } from "./collections";
import { DATASETS } from "./datasets";
import type { Endpoint } from "./endpoint";
import { HOLD_OUTS } from "./hold-outs";
import { JOBS } from "./jobs";
import { OUTCOMES } from "./outcomes";
import { QUESTIONS } from "./questions";
import { RESULTS } from "./results";
import { REWRITES } from "./rewrites";
import { RUNS } from "./runs";
import { TASKS } from "./tasks";
import { TRAJECTORIES } from "./trajectories";
import { VERDICTS } from "./verdicts";

export const ENDPOINTS: Record<string, Endpoint[]> = {
  trajectories: TRAJECTORIES,
  tasks: TASKS,
  "bulk-actions": BULK_ACTIONS,
  "hold-outs": HOLD_OUTS,
  outcomes: OUTCOMES,
  collections: COLLECTIONS,
  questions: QUESTIONS,
  rewrites: REWRITES,
  verdicts: VERDICTS,
  datasets: DATASETS,
  runs: RUNS,
  results: RESULTS,
  jobs: JOBS,
};

export function findEndpoint(
  method: string,
  segments: string[],
): { endpoint: Endpoint; params: object } | null {
  for (const endpoint of Object.values(ENDPOINTS).flat()) {
    const parts = endpoint.path.split("/").slice(1);
    if (endpoint.method !== method || parts.length !== segments.length) continue;
    if (!parts.every((part, at) => part.startsWith("{") || part === segments[at])) continue;
    const named = parts.flatMap((part, at) =>
      part.startsWith("{") ? [[part.slice(1, -1), segments[at]] as const] : [],
    );
    return { endpoint, params: Object.fromEntries(named) };
  }
  return null;
}
