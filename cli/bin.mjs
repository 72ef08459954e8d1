#!/usr/bin/env node
import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

const main = new URL("../dist/node/main.mjs", import.meta.url);
if (!existsSync(main)) {
  console.error(
    "Filmroom has not been built. Run `npm run build` in a clone, or install it without --ignore-scripts.",
  );
  process.exit(1);
}
// A command uses little of Prisma's WebAssembly, and Node 20 would compile all of it first.
setFlagsFromString("--wasm-lazy-compilation");
await import(main.href);
