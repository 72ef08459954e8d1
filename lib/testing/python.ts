import { spawnSync } from "node:child_process";
import path from "node:path";

const FOLDER = path.resolve("node_modules/.cache/filmroom-python");

/** A Python with the `datasets` library, set up on first use. Null where that cannot be had, which fails in CI. */
export function pythonWithDatasets(): string | null {
  const python = path.join(FOLDER, "bin/python");
  const runs = (program: string, ...args: string[]) =>
    spawnSync(program, args, { stdio: "ignore" }).status === 0;
  if (runs(python, "-c", "import datasets")) return python;
  if (runs("python3", "-m", "venv", FOLDER) && runs(python, "-m", "pip", "install", "datasets>=4.8"))
    return python;
  if (process.env.FILMROOM_REQUIRE_PYTHON)
    throw new Error("Python's `datasets` library could not be installed.");
  console.warn("Skipped: loading exports with `datasets`, since Python or that library could not be had.");
  return null;
}
