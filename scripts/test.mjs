import { ensureBrowser } from "./browser.mjs";
import "./build.mjs";
import { runPython } from "./python.mjs";
import { run } from "./setup.mjs";

ensureBrowser();
runPython(["pytest", "-q"]);
run("vitest", ["run"]);
run("playwright", ["test"]);
