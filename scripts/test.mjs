import { ensureBrowser } from "./browser.mjs";
import "./build.mjs";
import { ensurePython, startPython } from "./python.mjs";
import { start } from "./setup.mjs";

/** @param {string[]} projects */
const vitest = (...projects) => start("vitest", ["run", ...projects.map((name) => `--project=${name}`)]);

/**
 * Waits for all of them, so that a failure leaves nothing running.
 * @param {Promise<number>[]} statuses
 */
async function allPass(...statuses) {
  const failure = (await Promise.all(statuses)).find((status) => status !== 0);
  if (failure) process.exit(failure);
}

ensureBrowser();
const hasPython = ensurePython() !== null;
if (process.argv.includes("--slow")) {
  await allPass(vitest("server", "slow"));
  await allPass(start("playwright", ["test", "--grep=@slow"]));
} else {
  // Side by side, since pytest alone would leave a core idle.
  await allPass(vitest("unit", "embedded", "cli"), ...(hasPython ? [startPython(["pytest", "-q"])] : []));
  await allPass(start("playwright", ["test", "--grep-invert=@slow"]));
}
