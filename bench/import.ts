// Import alone, beside an earlier release:
// npm run bench:import -- [--runs N,N] [--database embedded|server] [--real FOLDER] [--release CHECKOUT]
import { Command, Option } from "commander";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { z } from "zod";
import { madeUpRun, measureImport, writeRuns } from "./scale/import";
import { growth } from "./scale/ratios";
import { realRuns } from "./scale/real-runs";
import { Report, Table } from "./scale/report";
import { DATABASES, Site, sizeOptions, type Database } from "./scale/site";

const options = z
  .object({ ...sizeOptions, real: z.string().optional(), release: z.string().optional() })
  .parse(
    new Command()
      .option("--runs <sizes>", "trajectories; several sizes are compared", "5000")
      .addOption(new Option("--database <kind>", "default: both").choices(DATABASES))
      .option("--real <folder>", "mini-swe-agent runs to vary, in place of made-up ones")
      .option("--release <checkout>", "a built checkout of an earlier release, to run at the first size")
      .parse()
      .opts(),
  );

async function measure(database: Database, file: string, checkout?: string): Promise<Report> {
  const [site, report] = [new Site(database, checkout), new Report()];
  try {
    const { stop } = await site.serveEmpty();
    await measureImport(site, file, report).finally(stop);
  } finally {
    site.remove();
  }
  return report;
}

const runAt = options.real ? await realRuns(options.real) : madeUpRun;
const [folder, table] = [mkdtempSync(path.join(tmpdir(), "filmroom-bench-")), new Table()];
try {
  const first = new Map<Database, Report>();
  for (const runs of options.runs) {
    const file = await writeRuns(folder, 0, runs, runAt);
    for (const database of options.database ? [options.database] : DATABASES) {
      console.error(`${runs} trajectories on the ${database} database`);
      const [report, smallest] = [await measure(database, file), first.get(database)];
      table.addColumn(`${database}, ${runs}`, report.figures);
      if (smallest) table.addColumn(`${database}, ${runs} ÷ first`, growth(smallest, report));
      else first.set(database, report);
      if (smallest || !options.release) continue;
      const release = await measure(database, file, options.release);
      table.addColumn(`${database}, release`, release.figures);
      table.addColumn(`${database}, release ÷ ours`, growth(report, release));
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
table.print();
