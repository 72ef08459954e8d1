import { defineConfig } from "@playwright/test";
import { installedBrowser } from "./scripts/browser.mjs";

export default defineConfig({
  testDir: "e2e",
  // More than two cores have, since a test spends much of its time waiting for a job or a poll.
  workers: 3,
  forbidOnly: !!process.env.CI,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: installedBrowser() },
  },
});
