import { loadBehavior } from "../behavior/read-behavior";
import { db, sql, type Db, type Sql } from "../platform/db/client";
import type { Tag } from "../trajectory/behavior-words";
import { changeTurns } from "../trajectory/change-turns";
import { getTrajectory } from "../trajectory/list-trajectories";
import { loadTranscript } from "../trajectory/load-transcript";
import { maskSecrets } from "../trajectory/secrets";
import type { TurnRef } from "../trajectory/status";
import { addRewrite, type NewRewrite } from "./add-rewrite";
import { openToRewriting } from "./open-turns";
import { contextOf, type TurnContext } from "./turn-context";

export interface Task extends TurnRef {
  context: TurnContext;
  tags: Tag[];
}

export interface TaskCounts {
  waiting: number;
  rewritten: number;
  skipped: number;
  failed: number;
}

/** One job's list of turns. It lives in the database, so a restarted job goes on where it stopped. */
export class RewriteTasks {
  private readonly stillOpen: Sql;

  constructor(
    private readonly jobId: string,
    private readonly options: { withModel: boolean; keepSecrets: boolean },
  ) {
    this.stillOpen = sql`EXISTS (SELECT FROM "TurnState" s
      WHERE s."trajectoryId" = k."trajectoryId" AND s."turnIndex" = k."turnIndex" AND ${openToRewriting(options.withModel)})`;
  }

  /** A trajectory at a time, in review order, leaving out turns that someone has seen to since the job began. */
  async *waiting(): AsyncGenerator<Task[]> {
    const trajectories = await db().$queryRaw<{ id: string }[]>`
      SELECT id FROM "Trajectory" WHERE id IN (
        SELECT "trajectoryId" FROM "RewriteTask" WHERE "jobId" = ${this.jobId} AND status = 'waiting')
      ORDER BY position`;
    for (const { id } of trajectories) {
      const turns = await db().$queryRaw<TurnRef[]>`
        SELECT "trajectoryId", "turnIndex" FROM "RewriteTask" k
        WHERE "jobId" = ${this.jobId} AND "trajectoryId" = ${id} AND status = 'waiting' AND ${this.stillOpen} ORDER BY 2`;
      if (turns.length === 0) continue;
      const [trajectory, transcript, behavior] = await Promise.all([
        getTrajectory(id),
        loadTranscript(id),
        loadBehavior(id),
      ]);
      // Before anything is clipped or quoted, which could leave part of a secret that no longer matches.
      const { masked } = maskSecrets(transcript, this.options.keepSecrets ? [] : transcript.secrets);
      yield turns.map((turn) => ({
        ...turn,
        context: contextOf(masked, turn.turnIndex, trajectory),
        tags: behavior[turn.turnIndex - 1]?.tags ?? [],
      }));
    }
  }

  /** Saves a rewrite with its task, so that a turn gets one version however often the job is restarted. */
  async save(trajectoryId: string, rewrites: { turnIndex: number; rewrite: NewRewrite }[]): Promise<void> {
    await changeTurns(trajectoryId, async (tx) => {
      const claimed = await this.claim(
        tx,
        trajectoryId,
        rewrites.map(({ turnIndex }) => turnIndex),
      );
      for (const { turnIndex, rewrite } of rewrites) {
        if (claimed.has(turnIndex)) await addRewrite(tx, { trajectoryId, turnIndex }, rewrite);
      }
    });
  }

  private async claim(tx: Db, trajectoryId: string, turnIndexes: number[]): Promise<Set<number>> {
    const rows = await tx.$queryRaw<{ turnIndex: number }[]>`
      UPDATE "RewriteTask" k SET status = 'rewritten'
      WHERE "jobId" = ${this.jobId} AND "trajectoryId" = ${trajectoryId} AND "turnIndex" = ANY(${turnIndexes}::int[])
        AND status = 'waiting' AND ${this.stillOpen} RETURNING "turnIndex"`;
    return new Set(rows.map(({ turnIndex }) => turnIndex));
  }

  async fail({ trajectoryId, turnIndex }: TurnRef, error: string): Promise<void> {
    await db().rewriteTask.updateMany({
      where: { jobId: this.jobId, trajectoryId, turnIndex },
      data: { status: "failed", error },
    });
  }

  async settleRest(status: "skipped" | "failed", error?: string): Promise<void> {
    await db().rewriteTask.updateMany({
      where: { jobId: this.jobId, status: "waiting" },
      data: { status, error },
    });
  }
}

export async function countTasks(jobId: string): Promise<TaskCounts> {
  const groups = await db().rewriteTask.groupBy({ by: "status", where: { jobId }, _count: true });
  const counts = { waiting: 0, rewritten: 0, skipped: 0, failed: 0 };
  for (const { status, _count } of groups) counts[status] = _count;
  return counts;
}

/** Each cause of failure, with how many turns it hit and one of them. */
export function listFailures(jobId: string): Promise<(TurnRef & { error: string; turns: number })[]> {
  return db().$queryRaw`
    SELECT * FROM (
      SELECT DISTINCT ON (error) error, "trajectoryId", "turnIndex", count(*) OVER (PARTITION BY error)::int AS turns
      FROM "RewriteTask" WHERE "jobId" = ${jobId} AND status = 'failed' ORDER BY error, "trajectoryId", "turnIndex") causes
    ORDER BY turns DESC LIMIT 20`;
}
