import { defineConfig } from "@playwright/test";
import { readdirSync } from "node:fs";
import { installedBrowser } from "./scripts/browser.mjs";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/first-start.ts",
  // A project has a worker, and so a Filmroom, of its own: no file sees the recipes or settings that another left.
  projects: readdirSync(new URL("e2e", import.meta.url))
    .filter((file) => file.endsWith(".spec.ts"))
    .map((file) => ({ name: file.replace(".spec.ts", ""), testMatch: `e2e/${file}` })),
  workers: 2,
  forbidOnly: !!process.env.CI,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: installedBrowser() },
  },
});
