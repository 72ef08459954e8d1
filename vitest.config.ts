import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { postgresPrograms } from "./tests/support/postgres-server.ts";

const DATABASE_TESTS = "{lib,cli}/**/*.db.test.ts";
// Slow, so `npm test` leaves them to `npm run test:slow`.
const SLOW_TESTS = [
  "faults",
  "faults-in-upkeep",
  "job-throttle",
  "keeping-data",
  "killed-import",
  "load-export",
  "power-cut",
  "ray",
  "releases",
  "sharing-database",
].map((name) => `cli/${name}.test.ts`);

// Tests must never reach the user's data or spend their money.
for (const name of Object.keys(process.env)) {
  if (
    /^(DATABASE_URL|FILMROOM_(HOME|REVIEWER|PYTHON|CODECLASH|RAY_)|RAY_|HF_TOKEN|ANTHROPIC_|OPENAI_)/.test(
      name,
    )
  )
    delete process.env[name];
}

// Not inherited with `extends`, which would also copy `maxWorkers` and so make --maxWorkers do nothing.
const project = (name: string, test: TestProjectInlineConfiguration["test"]) => ({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    name,
    // Loading the modules afresh for each file took longer than most files' tests.
    isolate: false,
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    ...test,
  },
});

const ON_A_DATABASE = {
  include: [DATABASE_TESTS],
  globalSetup: "tests/support/setup-databases.ts",
  setupFiles: "tests/support/setup-each-test.ts",
};

const hasServer = postgresPrograms() !== null;
if (!hasServer && process.env.FILMROOM_REQUIRE_POSTGRES) throw new Error("No Postgres server is installed.");
if (!hasServer) console.warn("Skipped: the database tests on a Postgres server, since none is installed.");

export default defineConfig({
  test: {
    // More than two cores have, since many tests wait on a job or another process.
    maxWorkers: 3,
    // scripts/test.mjs gives each to `npm test` or to `npm run test:slow`.
    projects: [
      project("unit", { include: ["{lib,components,scripts}/**/*.test.ts"], exclude: [DATABASE_TESTS] }),
      project("embedded", ON_A_DATABASE),
      ...(hasServer ? [project("server", ON_A_DATABASE)] : []),
      project("cli", {
        include: ["cli/**/*.test.ts"],
        exclude: [DATABASE_TESTS, ...SLOW_TESTS],
        isolate: true,
        // One test starts dozens of commands, on cores that other files and pytest share.
        testTimeout: 300_000,
      }),
      project("slow", { include: SLOW_TESTS, isolate: true, testTimeout: 300_000 }),
    ],
  },
});
