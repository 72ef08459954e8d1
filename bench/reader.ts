// What opening a turn sends, in a short trajectory and in a very long one.
import type { Page, Response } from "@playwright/test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { cliJson, startServe } from "../tests/support/cli";
import { steps, textRun } from "../tests/support/runs";
import { writeTree } from "../tests/support/tree";
import { withPage } from "./scale/browser";

const LENGTHS = [200, 20_000];

/** An edit and a failing test in every 25 turns, and outputs of up to 40 lines. */
function runOf(turns: number) {
  const varied = steps(turns).map((step, at) => {
    if (at % 25 === 7) return { ...step, command: `sed -i 's/a/b/' src/file${at}.py` };
    if (at % 25 === 8) return { command: `pytest -k case${at}`, output: "1 failed, 3 passed in 1s", code: 1 };
    return { ...step, output: `a line of part ${at}\n`.repeat((at * 7) % 40) };
  });
  return textRun(varied, { task: `A run of ${turns} turns.` });
}

/** Of the page and the reader's requests, before compression. Scripts, styles and fonts are the same for every run. */
async function bytesToOpen(page: Page, address: string, turn: number): Promise<number> {
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response: Response) => {
    if (response.url().includes("/trajectories/")) bodies.push(response.body());
  });
  await page.goto(`${address}?turn=${turn}`);
  await page.getByRole("region", { name: `Turn ${turn}`, exact: true }).waitFor();
  await page.waitForLoadState("networkidle");
  return (await Promise.all(bodies)).reduce((sum, body) => sum + body.length, 0);
}

const scratch = mkdtempSync(path.join(tmpdir(), "filmroom-bench-"));
const home = path.join(scratch, "home");
const { url, stop } = await startServe(home);
try {
  for (const turns of LENGTHS) {
    const folder = writeTree(path.join(scratch, `${turns}`), { "run.json": runOf(turns) });
    await cliJson(home, "import", folder, "--collection", `${turns}`);
    const [{ id }] = (await cliJson(home, "list", "--collection", `${turns}`)).json as [{ id: string }];
    const bytes = await withPage(url, (page) =>
      bytesToOpen(page, `${url}/trajectories/${id}`, turns / 2 + 3),
    );
    console.log(`${turns} turns: ${(bytes / 1000).toFixed(1)} kB`);
  }
} finally {
  await stop();
  rmSync(scratch, { recursive: true, force: true });
}
