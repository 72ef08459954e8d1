import { db, sql } from "../../platform/db/client";
import { TEXT_TASK_PREFIX } from "./task";

/**
 * Gives runs that have only a task's text the id and repository of the runs that have the same text. A text that
 * goes by several ids says nothing about which is meant. The result does not depend on the order of imports.
 */
export async function linkTasks(statementHashes: string[]): Promise<void> {
  const task = sql`coalesce(t."givenTask", known.task, ${TEXT_TASK_PREFIX} || t."statementHash")`;
  const repository = sql`coalesce(t."givenRepository", known.repository)`;
  // Lateral subqueries go by the index. A join would read the whole table for each batch, if an import has outrun its
  // statistics.
  await db().$executeRaw`
    WITH unlinked AS MATERIALIZED (
      SELECT t.id, known.* FROM unnest(${statementHashes}::text[]) hash,
        LATERAL (
          SELECT CASE WHEN min(lower("givenTask")) = max(lower("givenTask")) THEN min("givenTask") END AS task,
            CASE WHEN min(lower("givenRepository")) = max(lower("givenRepository")) THEN min("givenRepository") END AS repository
          FROM "Trajectory" WHERE "statementHash" = hash) known,
        LATERAL (
          SELECT id FROM "Trajectory" t
          WHERE "statementHash" = hash AND (t.task, t.repository) IS DISTINCT FROM (${task}, ${repository}) OFFSET 0) t)
    UPDATE "Trajectory" t SET task = ${task}, repository = ${repository}, "isCompared" = false
    FROM unlinked known WHERE t.id = known.id`;
}
