import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { db } from "../../platform/db/client";
import { makeFolder } from "../../platform/files";
import type { JobContext } from "../../platform/jobs/job-type";
import { packagePath } from "../../platform/package-path";
import { withScratchFolder } from "../files/scratch";
import { importFiles } from "../import-files";
import type { ImportReport } from "../import-report";
import { importRewrites } from "../import-rewrites";
import { collectionOfExample, EXAMPLES, type ExampleName } from "./examples";
import { onlyInExample } from "./remove-example";

/** Imports an example into its earlier collection or a new one, never into one of the user's. */
export async function importExample(example: ExampleName, job: JobContext): Promise<ImportReport> {
  const { collection, runs, rewrites } = EXAMPLES[example];
  const name = (await collectionOfExample(example)) ?? (await unusedName(collection));
  const report = await importFiles(
    [{ path: runs, location: packagePath(runs), named: true }],
    { name, isExample: true },
    job,
  );
  const { imported, failed } = await importMissingRewrites(rewrites);
  report.rewrites += imported;
  for (const { reason } of failed) report.failed.push({ file: rewrites, reason });
  return report;
}

async function unusedName(wanted: string): Promise<string> {
  const collections = await db().collection.findMany();
  let name = wanted;
  for (let count = 2; collections.some((one) => one.name === name); count++) name = `${wanted} (${count})`;
  return name;
}

const rowSchema = z.object({ trajectory: z.string(), turn: z.number() });

/** Some example rewrites are flawed on purpose, so this skips turns that have a rewrite and runs that the user also imported. */
async function importMissingRewrites(
  source: string,
): Promise<{ imported: number; failed: { reason: string }[] }> {
  const unwritten = await db().turnState.findMany({
    where: { version: null, turn: { trajectory: onlyInExample } },
  });
  const rows = (await readFile(packagePath(source), "utf8")).split("\n").filter((line) => {
    const row = line && rowSchema.parse(JSON.parse(line));
    return row && unwritten.some((one) => one.trajectoryId === row.trajectory && one.turnIndex === row.turn);
  });
  if (rows.length === 0) return { imported: 0, failed: [] };
  return withScratchFolder(async (folder) => {
    const file = path.join(folder, "rewrites.jsonl");
    await makeFolder(folder);
    await writeFile(file, rows.join("\n"));
    return importRewrites(file);
  });
}
