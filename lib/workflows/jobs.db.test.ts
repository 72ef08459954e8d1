import { expect, test } from "vitest";
import { steps, textRun } from "../../tests/support/runs";
import { importRun } from "../../tests/support/stages";
import { db } from "../platform/db/client";
import { JobStatus } from "../platform/db/generated/enums";
import { JOB_CONTROLS, type JobControl } from "../platform/jobs/job-type";
import { controlJob, getJob, type JobKind } from "./jobs";

type Legal = Record<JobStatus, JobControl[]>;

const BASIC: Legal = {
  queued: ["cancel"],
  running: ["cancel"],
  paused: ["resume", "cancel"],
  done: [],
  failed: [],
  cancelled: [],
};
const CALLS_MODEL: Legal = {
  queued: ["pause", "cancel"],
  running: ["pause", "cancel"],
  paused: ["resume", "retry", "cancel"],
  done: ["retry"],
  failed: ["resume", "retry"],
  cancelled: [],
};
const LEGAL: Record<JobKind | "from-another-version", Legal> = {
  import: BASIC,
  rescore: BASIC,
  rewrite: CALLS_MODEL,
  pilot: CALLS_MODEL,
  check: BASIC,
  reread: BASIC,
  upgrade: BASIC,
  index: BASIC,
  judge: CALLS_MODEL,
  "judge-trial": CALLS_MODEL,
  plant: CALLS_MODEL,
  ask: CALLS_MODEL,
  dataset: BASIC,
  train: BASIC,
  play: BASIC,
  "from-another-version": BASIC,
};
const LEADS_TO: Record<JobControl, JobStatus> = {
  pause: "paused",
  resume: "queued",
  retry: "queued",
  cancel: "cancelled",
};

const storeJob = (kind: string, status: JobStatus, more: object = {}) =>
  db().job.create({
    data: { kind, status, title: "A job", runner: "worker", unit: "", input: {}, failed: 1, ...more },
  });
const storedJob = (id: string) => db().job.findUniqueOrThrow({ where: { id } });

async function expectRefused(id: string, control: JobControl): Promise<void> {
  const before = await storedJob(id);
  await expect(controlJob(id, control), `${control} when ${before.status}`).rejects.toMatchObject({
    code: "conflict",
  });
  expect(await storedJob(id)).toEqual(before);
}

test.each(Object.entries(LEGAL))(
  "a job of kind %s accepts only the controls it lists",
  async (kind, legal) => {
    for (const status of Object.values(JobStatus))
      for (const control of JOB_CONTROLS) {
        const { id } = await storeJob(kind, status);
        expect((await getJob(id)).controls, status).toEqual(legal[status]);
        if (legal[status].includes(control)) {
          await controlJob(id, control);
          expect((await storedJob(id)).status).toBe(LEADS_TO[control]);
        } else await expectRefused(id, control);
      }
  },
);

test("a job with no failures cannot be retried", async () => {
  const { id } = await storeJob("rewrite", "done", { failed: 0 });
  expect((await getJob(id)).controls).toEqual([]);
  await expectRefused(id, "retry");
});

test("a paused job that is still finishing its calls can only be cancelled", async () => {
  const lease = { leaseToken: "held", leaseUntil: new Date(Date.now() + 3_600_000) };
  const { id } = await storeJob("rewrite", "paused", lease);
  expect((await getJob(id)).controls).toEqual(["cancel"]);
  await expectRefused(id, "resume");
  await expectRefused(id, "retry");
});

test("a finished import stays done when it is asked to resume", async () => {
  await importRun(textRun(steps(1)));
  const { id } = await db().job.findFirstOrThrow();
  await expectRefused(id, "resume");
  expect(await getJob(id)).toMatchObject({ status: "done", outcome: "complete" });
});

test("a job that reached its cap counts the turns that it skipped", async () => {
  const { id } = await storeJob("judge", "done", { total: 10, done: 3, result: { budgetReached: true } });
  expect(await getJob(id)).toMatchObject({ outcome: "cost-cap", skipped: 6 });
});
