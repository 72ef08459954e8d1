#!/usr/bin/env node
import { existsSync } from "node:fs";

const main = new URL("../dist/node/main.mjs", import.meta.url);
if (!existsSync(main)) {
  console.error(
    "Filmroom has not been built. Run `npm run build` in a clone, or install it without --ignore-scripts.",
  );
  process.exit(1);
}
await import(main.href);
