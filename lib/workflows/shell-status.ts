import { db } from "../platform/db/client";

/** What the top bar shows. Every open page polls it, so it reads few rows however large the data is. */
export interface ShellStatus {
  jobs: {
    /** Queued or running. */
    active: number;
    paused: number;
    /** The oldest of them, with a running one ahead of the rest. */
    first: { id: string; title: string; done: number; total: number } | null;
  };
  /** Some run is not a game's round. */
  hasTasks: boolean;
  hasTournaments: boolean;
  /** More than one person reviews, or has an account that may. */
  hasTeam: boolean;
}

const RECENT_VERDICTS = 1000;

export async function loadShellStatus(): Promise<ShellStatus> {
  const [status] = await db().$queryRaw<[ShellStatus]>`
    WITH unfinished AS (
      SELECT id, title, done + failed AS done, total, status, "createdAt" FROM "Job" WHERE status IN ('queued', 'running', 'paused'))
    SELECT
      (SELECT json_build_object(
        'active', count(*) FILTER (WHERE status <> 'paused'),
        'paused', count(*) FILTER (WHERE status = 'paused'),
        'first', (SELECT json_build_object('id', id, 'title', title, 'done', done, 'total', total) FROM unfinished
          ORDER BY status <> 'running', status = 'paused', "createdAt" LIMIT 1)) FROM unfinished) AS jobs,
      EXISTS (SELECT FROM "Trajectory" WHERE "tournamentId" IS NULL AND round IS NULL) AS "hasTasks",
      EXISTS (SELECT FROM "Tournament") AS "hasTournaments",
      (SELECT count(*) > 1 FROM (
        SELECT name FROM "User" WHERE role <> 'viewer'
        UNION SELECT reviewer FROM "Bookmark"
        UNION (SELECT reviewer FROM "Verdict" ORDER BY id DESC LIMIT ${RECENT_VERDICTS})) people) AS "hasTeam"`;
  return status;
}
