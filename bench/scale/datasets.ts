import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { countTurns } from "../../lib/turns/count-turns";
import type { Report } from "./report";
import type { Site } from "./site";

export async function measureDatasets(site: Site, url: string, report: Report): Promise<void> {
  const began = performance.now();
  const response = await fetch(`${url}/api/datasets/preview`, {
    method: "POST",
    body: JSON.stringify({ include: "passing", window: 6 }),
  });
  if (!response.ok || !response.body) throw new Error(`The preview answered ${response.status}.`);
  const reports = response.body.getReader();
  await reports.read();
  report.add("dataset preview's counts, ms", performance.now() - began);
  await reports.cancel();

  const { turns } = await countTurns();
  // Windows that do not overlap. A turn that relies on what its window leaves out gets another sample, which repeats
  // earlier turns. `--keep-unshown` makes none of those, so it does only what another tool's export does.
  const windows = ["--include", "passing", "--window", "6", "--stride", "6"];
  for (const [name, suffix, ...flags] of [
    ["bench", ""],
    ["plain", " of plain windows", "--keep-unshown"],
  ] as const) {
    const out = path.join(site.folder, `export-${name}`);
    report.addCost(
      `freeze${suffix}`,
      await site.command("dataset", "create", name, ...windows, ...flags),
      turns,
    );
    report.addCost(`export${suffix}`, await site.command("export", name, "--out", out), turns);
    report.add(`export${suffix}, bytes a turn`, sizeOf(out) / turns);
  }
}

const sizeOf = (folder: string): number =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(path.join(folder, name)).size, 0);
