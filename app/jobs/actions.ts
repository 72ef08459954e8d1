"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { cancelJob, pauseJob, resumeJob } from "@/lib/platform/jobs/control-job";
import { raiseCap, retryFailed } from "@/lib/rewrite/start-rewrite";
import { cancelRun } from "@/lib/training/cancel-run";
import { listRuns } from "@/lib/training/read-runs";
import { act } from "../_server/action";

async function cancel(jobId: string): Promise<void> {
  const [run] = await listRuns({ jobId });
  await (run ? cancelRun(run.id) : cancelJob(jobId));
}

const CONTROLS = { cancel, pause: pauseJob, resume: resumeJob, retry: retryFailed };

const controlSchema = z.object({ id: z.uuid(), control: z.enum(["cancel", "pause", "resume", "retry"]) });
export type JobControl = z.infer<typeof controlSchema>["control"];

const capSchema = z.object({ id: z.uuid(), maxCost: z.number().min(0) });

export async function raiseCapAction(request: z.infer<typeof capSchema>) {
  return act(capSchema, request, ({ id, maxCost }) => raiseCap(id, maxCost).then(() => refresh()));
}

export async function controlJobAction(request: z.infer<typeof controlSchema>) {
  return act(controlSchema, request, ({ id, control }) => CONTROLS[control](id).then(() => refresh()));
}
