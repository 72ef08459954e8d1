// The whole product at size: npm run bench -- [--runs N,N] [--database embedded|server]
import { Command, Option } from "commander";
import { z } from "zod";
import { openDatabase } from "../../lib/platform/db/open-database";
import { measureBusyPages } from "./busy";
import { measureDatasets } from "./datasets";
import { measureIdlePages } from "./pages";
import { populate } from "./populate";
import { Report, rounded } from "./report";
import { measureReview } from "./review";
import { DATABASES, Site, type Database } from "./site";

const optionsSchema = z.object({
  runs: z
    .string()
    .transform((list) => list.split(",").map(Number))
    .pipe(z.array(z.int().min(100))),
  database: z.enum(DATABASES).optional(),
});

async function measure(database: Database, runs: number): Promise<Report> {
  const [site, report] = [new Site(database), new Report()];
  try {
    // The command starts the embedded database, which this process then holds open.
    const { url, stop } = await site.serveEmpty();
    const opened = await openDatabase();
    try {
      const ids = await populate(site, runs, report);
      await measureIdlePages(url, ids, report);
      await measureReview(url, report);
      await measureDatasets(site, url, report);
      await measureBusyPages(site, url, ids, report);
    } finally {
      await opened.close();
      await stop();
    }
  } finally {
    site.remove();
  }
  return report;
}

const options = optionsSchema.parse(
  new Command()
    .option("--runs <sizes>", "trajectories, of 20 turns on average; several are compared", "5000")
    .addOption(new Option("--database <kind>", "default: both").choices(DATABASES))
    .parse()
    .opts(),
);

const table: Record<string, Record<string, number>> = {};
for (const database of options.database ? [options.database] : DATABASES) {
  for (const runs of options.runs) {
    console.error(`${runs} trajectories on the ${database} database`);
    for (const [name, value] of (await measure(database, runs)).figures)
      (table[name] ??= {})[`${database}, ${runs}`] = rounded(value);
  }
}
console.table(table);
