import { z } from "zod";
import { db, type Db } from "../platform/db/client";
import { BASIC_CONTROLS, defineJob, handle } from "../platform/jobs/job-type";
import { createJob, type JobRunner } from "../platform/jobs/queue";
import type { RewriteRef } from "../trajectory/model/status";
import { changeTurns } from "../turns/change-turns";
import { refreshFlags } from "../turns/turn-state";
import { checkRewrite } from "./check-rewrite";
import type { Finding } from "./finding";
import { loadCheckable, refreshCheckable, type Checkable } from "./load-checkable";
import { MODEL_CHECKS } from "./run-checks";
import { checksStamp, loadSwitchedOff, switchCheck } from "./settings";
import { storeChecked } from "./store-findings";

const BATCH = 50;

export const recheckJob = defineJob({
  kind: "check",
  unit: "trajectories",
  input: z.strictObject({}),
  result: z.object({ checked: z.number() }),
  controls: BASIC_CONTROLS,
});

/** Switches a check, if asked to, and creates the job that makes findings again: all of them, if nothing was switched. */
export function startRecheck(
  runner: JobRunner,
  switching?: { name: string; isOn: boolean },
): Promise<string> {
  return db().$transaction(async (tx) => {
    if (switching) await switchCheck(tx, switching.name, switching.isOn);
    else await tx.trajectory.updateMany({ where: { checkedWith: { not: null } }, data: { checkedWith: "" } });
    return createJob(tx, recheckJob, { title: "Run the checks again", input: {}, runner });
  });
}

const isStale = async () => ({ checkedWith: { not: checksStamp(await loadSwitchedOff()) } });

/** Trajectories whose findings came from other checks, or from an earlier version of one. */
export async function countStaleChecks(): Promise<number> {
  return db().trajectory.count({ where: await isStale() });
}

export const recheckHandler = handle(recheckJob, async (_, { signal, progress }) => {
  for (;;) {
    progress.total = progress.done + (await countStaleChecks());
    const stale = await db().trajectory.findMany({
      where: await isStale(),
      select: { id: true },
      take: BATCH,
    });
    if (stale.length === 0) return { checked: progress.done };
    for (const { id } of stale) {
      signal.throwIfAborted();
      await recheckTrajectory(id);
      progress.done++;
    }
  }
});

const identityOf = ({ turnIndex, version, check, part, start, end }: RewriteRef & Finding): string =>
  [turnIndex, version, check, part, start, end].join();

const contentOf = (findings: (RewriteRef & Finding)[]): string =>
  JSON.stringify(
    findings.map((one) => [identityOf(one), one.severity, one.message, one.wording].join()).sort(),
  );

export async function recheckTrajectory(trajectoryId: string): Promise<void> {
  const trajectory = await loadCheckable(trajectoryId);
  await changeTurns(trajectoryId, async (tx) => {
    await refreshCheckable(tx, trajectory);
    await recheckTurns(tx, trajectory);
    await tx.trajectory.update({
      where: { id: trajectoryId },
      data: { checkedWith: checksStamp(trajectory.off), checkedInputs: trajectory.inputs },
    });
  });
}

/** Checks every version of the given turns, or of all, again. A model's findings, which were paid for, are left alone. */
export async function recheckTurns(tx: Db, trajectory: Checkable, turns?: number[]): Promise<void> {
  if (turns?.length === 0) return;
  const { trajectoryId } = trajectory;
  const where = { trajectoryId, turnIndex: turns && { in: turns } };
  const rewrites = await tx.rewrite.findMany({ where });
  const checked = rewrites.map(({ turnIndex, version, ...text }) => ({
    key: { trajectoryId, turnIndex, version },
    ...checkRewrite(trajectory, turnIndex, text),
  }));

  const stored = await tx.finding.findMany({
    where: { ...where, check: { notIn: MODEL_CHECKS.map(({ name }) => name) } },
  });
  const dismissed = stored.filter(({ dismissedBy }) => dismissedBy !== null);
  const dismissers = new Map(dismissed.map((finding) => [identityOf(finding), finding.dismissedBy]));
  for (const { key, findings } of checked)
    for (const finding of findings)
      Object.assign(finding, { dismissedBy: dismissers.get(identityOf({ ...key, ...finding })) });

  // The dismissed findings of a check that is off are kept, for when it is on again.
  const old = stored.filter(
    ({ check, dismissedBy }) => dismissedBy === null || !trajectory.off.includes(check),
  );
  const fresh = checked.flatMap(({ key, findings }) => findings.map((finding) => ({ ...key, ...finding })));
  // Findings that came out the same keep their rows, and so their ids.
  const isSame = contentOf(old) === contentOf(fresh);
  if (!isSame) await tx.finding.deleteMany({ where: { id: { in: old.map(({ id }) => id) } } });
  await tx.grounding.deleteMany({ where });
  await storeChecked(tx, isSame ? checked.map((one) => ({ ...one, findings: [] })) : checked);
  await refreshFlags(tx, [trajectoryId], turns);
}
