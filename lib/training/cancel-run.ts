import { cancelJob } from "../platform/jobs/control-job";
import { stopSubmission } from "./ray/submission";
import { getRun } from "./read-runs";

export async function cancelRun(id: string): Promise<void> {
  const { job, status } = await getRun(id);
  if (status === "done") return;
  await cancelJob(job.id);
  // Its handler would do this too, but a Ray job goes on even while no worker follows it.
  await stopSubmission(id);
}
