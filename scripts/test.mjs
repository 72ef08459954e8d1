import { ensureBrowser } from "./browser.mjs";
import "./build.mjs";
import { ensurePython, startPython } from "./python.mjs";
import { start } from "./setup.mjs";

// Between them, the two run every test once.
const chosen = process.argv.includes("--slow")
  ? { projects: ["server", "slow"], markers: "slow", tags: "--grep=@slow" }
  : { projects: ["unit", "embedded", "cli"], markers: "not slow", tags: "--grep-invert=@slow" };

/**
 * Waits for all of them, so that a failure leaves nothing running.
 * @param {(Promise<number> | number)[]} statuses
 */
async function allPass(...statuses) {
  const failure = (await Promise.all(statuses)).find((status) => status !== 0);
  if (failure) process.exit(failure);
}

ensureBrowser();
const hasPython = ensurePython() !== null;
// Side by side, since pytest alone would leave a core idle.
await allPass(
  start("vitest", ["run", ...chosen.projects.map((name) => `--project=${name}`)]),
  hasPython ? startPython(["pytest", "-q", "-m", chosen.markers]) : 0,
);
await allPass(start("playwright", ["test", chosen.tags]));
