import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { root, run, toolEnv } from "./setup.mjs";

// The shell comes first, since the full browser spends as much on its own windows as on the pages.
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];

/** @returns {string | undefined} The browser that FILMROOM_BROWSER names, or one on PATH. */
export function installedBrowser() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.FILMROOM_BROWSER || candidates.find((candidate) => existsSync(candidate));
}

export function ensureBrowser() {
  if (installedBrowser()) return;
  const isRoot = process.getuid?.() === 0;
  const args = ["install", "--only-shell", ...(isRoot ? ["--with-deps"] : []), "chromium"];
  if (spawnSync("playwright", args, { cwd: root, env: toolEnv, stdio: "inherit" }).status === 0) return;
  if (!isRoot) {
    console.error(
      "Playwright could not install a browser. Install Chromium, or name one in FILMROOM_BROWSER.",
    );
    process.exit(1);
  }
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", "chromium-headless-shell"], { DEBIAN_FRONTEND: "noninteractive" });
}
