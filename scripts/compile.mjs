// Compiles the source into dist/, which is all that the `filmroom` command runs.
import { cpSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { generateClient, root, run, whenChanged } from "./setup.mjs";

const SHARED_INPUTS = [
  "lib",
  "prisma/schema.prisma",
  "package-lock.json",
  "tsconfig.json",
  "scripts/compile.mjs",
];
const PLAY_SCRIPT = "trainer/play.py";
const WEB_INPUTS = [
  "app",
  "components",
  "public",
  "proxy.ts",
  "next.config.ts",
  "postcss.config.mjs",
  PLAY_SCRIPT,
];

/** The CLI, the worker, the embedded database's process and the threads of imports and datasets. */
export async function compileNode() {
  await generateClient();
  await packEmptyDatabase();
  await whenChanged({ stamp: "dist/node/.stamp", inputs: [...SHARED_INPUTS, "cli"] }, async () => {
    const { build } = await import("esbuild");
    rmSync(path.join(root, "dist/node"), { recursive: true, force: true });
    await build({
      absWorkingDir: root,
      entryPoints: {
        main: "cli/main.ts",
        web: "cli/processes/web.ts",
        database: "cli/processes/database.ts",
        indexer: "cli/processes/indexer.ts",
        reader: "cli/processes/reader.ts",
        dataset: "cli/processes/dataset.ts",
      },
      outdir: "dist/node",
      outExtension: { ".js": ".mjs" },
      bundle: true,
      splitting: true,
      format: "esm",
      platform: "node",
      target: "node20",
      // PGlite finds its WebAssembly beside its own files.
      external: ["@electric-sql/pglite", "pg-native"],
      banner: {
        js: 'import { createRequire as __require_from } from "node:module"; const require = __require_from(import.meta.url);',
      },
      logLevel: "warning",
    });
  });
}

/** Unpacking this takes a third of the time that `initdb` takes in WebAssembly. */
async function packEmptyDatabase() {
  await whenChanged({ stamp: "dist/empty-database/.stamp", inputs: ["package-lock.json"] }, async () => {
    const { PGlite } = await import("@electric-sql/pglite");
    const database = await PGlite.create();
    await database.exec("CHECKPOINT");
    const files = await database.dumpDataDir("gzip");
    await database.close();
    const folder = path.join(root, "dist/empty-database");
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, "files.tar.gz"), await files.bytes());
  });
}

/** Next cannot build inside node_modules, so the package ships its standalone server ready built. */
export async function compileWeb() {
  await generateClient();
  await whenChanged({ stamp: "dist/web/.stamp", inputs: [...SHARED_INPUTS, ...WEB_INPUTS] }, () => {
    console.error("Building Filmroom…");
    run("next", ["build"]);
    const web = path.join(root, "dist/web");
    rmSync(web, { recursive: true, force: true });
    // Only what the server runs: Next also copies .env files and any other file that it thinks is read.
    for (const name of ["server.js", "package.json", ".next", "node_modules"]) {
      copyFollowingLinks(path.join(root, ".next/standalone", name), path.join(web, name));
    }
    copyFollowingLinks(path.join(root, ".next/static"), path.join(web, ".next/static"));
    copyFollowingLinks(path.join(root, "public"), path.join(web, "public"));
    copyFollowingLinks(path.join(root, PLAY_SCRIPT), path.join(web, PLAY_SCRIPT));
  });
}

/**
 * `npm pack` drops links, and `cpSync` follows only the outermost one.
 * @param {string} from
 * @param {string} to
 */
function copyFollowingLinks(from, to) {
  if (!statSync(from).isDirectory()) return cpSync(from, to, { dereference: true });
  for (const name of readdirSync(from)) copyFollowingLinks(path.join(from, name), path.join(to, name));
}
