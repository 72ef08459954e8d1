// The whole product at size: npm run bench -- [--runs N,N] [--database embedded|server] [--peers FOLDER]
import { Command, Option } from "commander";
import { z } from "zod";
import { openDatabase } from "../../lib/platform/db/open-database";
import { countTurns } from "../../lib/turns/count-turns";
import { measureBusyPages } from "./busy";
import { measureDatasets } from "./datasets";
import { writeRuns } from "./import";
import { measureIdlePages } from "./pages";
import { measureLabelStudio } from "./peers/label-studio";
import { measurePhoenix } from "./peers/phoenix";
import { populate } from "./populate";
import { addPeerRatios, growth } from "./ratios";
import { Report, Table } from "./report";
import { measureReview } from "./review";
import { DATABASES, Site, sizeOptions, type Database } from "./site";

const optionsSchema = z.object({ ...sizeOptions, peers: z.string().optional() });

async function measure(database: Database, runs: number, peers?: string): Promise<Report> {
  const [site, report] = [new Site(database), new Report()];
  try {
    // The command starts the embedded database, which this process then holds open.
    const { url, stop } = await site.serveEmpty();
    const opened = await openDatabase();
    try {
      const runsFile = await writeRuns(site.folder, 0, runs);
      const ids = await populate(site, runsFile, report);
      await measureIdlePages(url, ids, report);
      await measureReview(url, report);
      await measureDatasets(site, url, report);
      const { socketFolder, folder: scratch } = site;
      if (peers && socketFolder) {
        const trial = {
          installed: peers,
          socketFolder,
          scratch,
          runsFile,
          turns: (await countTurns()).turns,
        };
        for (const measurePeer of [measureLabelStudio, measurePhoenix])
          await measurePeer(trial, report).catch((error: unknown) => console.error("A peer failed:", error));
        addPeerRatios(report);
      }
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
    .option(
      "--peers <folder>",
      "virtual environments label_studio and phoenix, to run at the first size on the server",
    )
    .parse()
    .opts(),
);

const table = new Table();
for (const database of options.database ? [options.database] : DATABASES) {
  let first: Report | undefined;
  for (const runs of options.runs) {
    console.error(`${runs} trajectories on the ${database} database`);
    const report = await measure(database, runs, first ? undefined : options.peers);
    table.addColumn(`${database}, ${runs}`, report.figures);
    if (first) table.addColumn(`${database}, ${runs} ÷ first`, growth(first, report));
    first ??= report;
  }
}
table.print();
