// What `npm start`, `npm test` and `npm run build` need in a fresh clone. It imports only Node itself.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

export const root = path.dirname(import.meta.dirname);

export const toolEnv = {
  ...process.env,
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
  PATH: [path.join(root, "node_modules", ".bin"), process.env.PATH].join(path.delimiter),
};

/**
 * Runs a program in the project's folder, and exits with its status if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...toolEnv, ...env },
    stdio: "inherit",
  });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Like `run`, but gives the status and lets other work go on meanwhile.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<number>}
 */
export function start(program, args) {
  return new Promise((resolve, reject) => {
    spawn(program, args, { cwd: root, env: toolEnv, stdio: "inherit" })
      .on("error", reject)
      .on("close", (status) => resolve(status ?? 1));
  });
}

/**
 * Does `work` unless the stamp file shows that it was done for these very inputs.
 * @param {{ stamp: string, inputs: string[] }} step
 * @param {() => void | Promise<void>} work
 */
export async function whenChanged({ stamp, inputs }, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder))
    hash.update(file).update(readFileSync(path.join(root, file)));
  const digest = hash.digest("hex");
  const stampFile = path.join(root, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest) return;
  await work();
  writeFileSync(stampFile, digest);
}

/**
 * @param {string} input
 * @returns {string[]}
 */
function filesUnder(input) {
  const location = path.join(root, input);
  if (!existsSync(location) || /\.test\.ts$|[/\\]generated$/.test(input)) return [];
  if (!statSync(location).isDirectory()) return [input];
  return readdirSync(location)
    .sort()
    .flatMap((name) => filesUnder(path.join(input, name)));
}

function requireNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  console.error(`Filmroom needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

/** @param {{ installed?: boolean }} [options] `installed` says that npm has just done it. */
export async function install({ installed = false } = {}) {
  requireNode();
  await whenChanged({ stamp: "node_modules/.filmroom-installed", inputs: ["package-lock.json"] }, () => {
    if (installed && existsSync(path.join(root, "node_modules", "next"))) return;
    console.error("Installing packages…");
    // No package needs its install script, and Prisma's would try to download an engine that is never used.
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
      // Inherited from an outer `npm pack --dry-run` or `npm install -g`, these would misdirect this install.
      npm_config_dry_run: "false",
      npm_config_global: "false",
    });
  });
}

export async function generateClient() {
  const step = {
    stamp: "lib/platform/db/generated/.stamp",
    inputs: ["prisma/schema.prisma", "package-lock.json"],
  };
  // Naming any executable as the engine stops a download that `generate` has no use for.
  await whenChanged(step, () => {
    run("prisma", ["generate", "--no-hints"], { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath });
  });
}
