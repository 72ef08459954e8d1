import { ensureBrowser } from "./browser.mjs";
import "./build.mjs";
import { ensurePython, runPython } from "./python.mjs";
import { run } from "./setup.mjs";

if (process.argv.includes("--slow")) {
  ensurePython();
  run("vitest", ["run", "--project", "slow"]);
} else {
  ensureBrowser();
  runPython(["pytest", "-q"]);
  run("vitest", ["run", "--project", "!slow"]);
  run("playwright", ["test"]);
}
