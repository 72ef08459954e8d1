import { ensureBrowser } from "./browser.mjs";
import "./build.mjs";
import { run } from "./setup.mjs";

ensureBrowser();
run("vitest", ["run"]);
run("playwright", ["test"]);
