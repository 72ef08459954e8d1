import { openDatabase, requireExistingDatabase } from "../../platform/db/open-database";
import { describeError } from "../../platform/errors";
import { counters, datasets, jobs, openedDatabase, tables, trajectories, unopenedDatabase } from "./data";
import { problem, type Diagnosis, type Examination } from "./diagnosis";
import { backups, disk, leftovers, python } from "./machine";
import { provider, ray } from "./services";

export type Check = Diagnosis & { name: string };

const WITH_DATABASE: Record<string, Examination> = {
  database: openedDatabase,
  tables,
  trajectories,
  counters,
  datasets,
  jobs,
  anthropic: provider("anthropic"),
  openai: provider("openai"),
  ray,
  leftovers,
};

const WITHOUT: Record<string, Examination> = { disk, backups, python };

export async function examine(options: { mend: boolean }): Promise<Check[]> {
  async function run(examinations: Record<string, Examination>): Promise<Check[]> {
    const checks: Check[] = [];
    for (const [name, examination] of Object.entries(examinations)) {
      const failed = (error: unknown) =>
        problem(`It could not be checked: ${describeError(error)}`, "Mend that, and check again.");
      checks.push({ name, ...(await examination(options).catch(failed)) });
    }
    return checks;
  }
  const first = await Promise.resolve()
    .then(requireExistingDatabase)
    .then(() => openDatabase())
    .then(
      (database) => run(WITH_DATABASE).finally(() => database.close()),
      (error: unknown) => [{ name: "database", ...unopenedDatabase(error) }],
    );
  return [...first, ...(await run(WITHOUT))];
}
