// The Python that tests and linters use. `node scripts/python.mjs MODULE ARGS...` runs a module in trainer/.
import { execFile, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root } from "./setup.mjs";

const FOLDER = path.join(root, "node_modules/.cache/filmroom-python");
const PYTHON = path.join(FOLDER, "bin/python");
const TRAINER = path.join(root, "trainer");

/**
 * Set up on first use. Null where that cannot be done, which fails in CI.
 * @returns {string | null}
 */
export function ensurePython() {
  if (installedPython()) return PYTHON;
  console.error("Installing the trainer's Python packages…");
  const runs = (/** @type {string} */ program, /** @type {string[]} */ ...args) =>
    spawnSync(program, args, { cwd: TRAINER, stdio: ["ignore", "ignore", "inherit"] }).status === 0;
  if (
    runs("python3", "-m", "venv", FOLDER) &&
    runs(PYTHON, "-m", "pip", "install", "-qqq", "-r", "requirements-dev.txt")
  ) {
    writeFileSync(path.join(FOLDER, "stamp"), requirements());
    return PYTHON;
  }
  if (process.env.FILMROOM_REQUIRE_PYTHON)
    throw new Error("The trainer's Python packages could not be installed.");
  console.warn(
    "Skipped, since Python 3.11 or its packages could not be had: the trainer's tests and linters, the tests that train or use Ray, and loading exports with `datasets`.",
  );
  return null;
}

/** @returns {string | null} */
export function installedPython() {
  const stamp = path.join(FOLDER, "stamp");
  return existsSync(stamp) && readFileSync(stamp, "utf8") === requirements() ? PYTHON : null;
}

function requirements() {
  return ["requirements.txt", "requirements-dev.txt"]
    .map((name) => readFileSync(path.join(TRAINER, name)))
    .join();
}

/**
 * Runs a module beside other work, and gives its status. Its output is held until it ends.
 * @param {string[]} args
 * @returns {Promise<number>}
 */
export function startPython(args) {
  // PyTorch's threads spin while they wait for each other.
  const options = { cwd: TRAINER, env: { ...process.env, OMP_NUM_THREADS: "1" }, maxBuffer: Infinity };
  return new Promise((resolve) => {
    execFile(PYTHON, ["-m", ...args], options, (error, stdout, stderr) => {
      console.log(stdout + stderr);
      if (error) process.once("exit", () => console.error(`${args[0]} failed. Its output is above.`));
      resolve(error ? 1 : 0);
    });
  });
}

/**
 * Exits with the module's status if it fails.
 * @param {string[]} args
 */
function runPython(args) {
  if (!ensurePython()) return;
  const { status } = spawnSync(PYTHON, ["-m", ...args], { cwd: TRAINER, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

if (process.argv[1] === import.meta.filename) runPython(process.argv.slice(2));
