import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "@/lib/testing/files";

test("the boundary check fails on each kind of forbidden import", () => {
  const project = folderWith({
    "lib/platform/db/client.ts": "export const db = 1;",
    "lib/review/query.ts": 'import { db } from "../platform/db/client"; export const query = db;',
    "lib/ingest/early.ts": 'import { query } from "../review/query"; export const early = query;',
    "components/panel.ts": 'import { query } from "@/lib/review/query"; export const panel = query;',
  });
  for (const file of [".dependency-cruiser.mjs", "tsconfig.json"])
    copyFileSync(file, path.join(project, file));

  const { status, stdout } = spawnSync(path.resolve("node_modules/.bin/depcruise"), ["lib", "components"], {
    cwd: project,
    encoding: "utf8",
  });

  expect(stdout).toContain("ingest-imports-no-later-stage");
  expect(stdout).toContain("components-never-reach-the-database");
  expect(status).not.toBe(0);
});
