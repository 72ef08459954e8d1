import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";
import { startPostgres } from "./postgres-server";

export default function setup(project: TestProject) {
  const home = mkdtempSync(path.join(tmpdir(), "filmroom-test-"));
  const server = startPostgres();
  project.provide("environment", { FILMROOM_HOME: home, DATABASE_URL: server.url });
  return () => {
    server.stop();
    rmSync(home, { recursive: true, force: true });
  };
}
