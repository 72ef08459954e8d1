import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";
import { holdEmbeddedDatabase } from "../platform/db/embedded/hold";

export default async function setup(project: TestProject) {
  const home = mkdtempSync(path.join(tmpdir(), "filmroom-test-"));
  process.env.FILMROOM_HOME = home;
  const hold = await holdEmbeddedDatabase();
  project.provide("environment", { FILMROOM_HOME: home });
  return async () => {
    await hold.release();
    rmSync(home, { recursive: true, force: true });
  };
}
