import { test as base, expect, type Browser, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { installedBrowser } from "../scripts/browser.mjs";
import { startServe } from "../tests/support/cli";
import { steps, textRun } from "../tests/support/runs";
import { scratchFolder } from "../tests/support/scratch";
import { firstLinkIn, PASSWORD } from "../tests/support/visitor";
import { expectAccessible, saved } from "./filmroom";

const MARKUP = "<img src=x onerror=document.title='ran'>";

/** Filmroom behind a proxy that, like nginx by default, puts its own Host on a request. */
const test = base.extend<{ scheme: string; site: { url: string; firstLink: string } }>({
  scheme: ["https", { option: true }],
  site: async ({ scheme }, use) => {
    const home = scratchFolder();
    const pem = execFileSync(
      "openssl",
      "req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=filmroom.test".split(" "),
      { stdio: "pipe" },
    );
    const proxy = scheme === "https" ? https.createServer({ key: pem, cert: pem }) : http.createServer();
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const url = `${scheme}://filmroom.test:${(proxy.address() as AddressInfo).port}`;
    const serve = await startServe(home, { FILMROOM_URL: url });
    proxy.on("request", (request, response) => {
      const headers = { ...request.headers, host: new URL(serve.url).host };
      const upstream = http.request(
        serve.url + request.url,
        { method: request.method, headers, agent: false },
        (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      request.pipe(upstream.on("error", () => response.destroy()));
    });
    await use({ url, firstLink: firstLinkIn(serve.output.stdout) });
    proxy.closeAllConnections();
    proxy.close();
    await serve.stop();
    rmSync(home, { recursive: true, force: true });
  },
});

test.use({
  ignoreHTTPSErrors: true,
  launchOptions: {
    executablePath: installedBrowser(),
    args: ["--host-resolver-rules=MAP filmroom.test 127.0.0.1", "--no-proxy-server"],
  },
});

const open = (page: Page, address: string) => page.goto(address, { waitUntil: "networkidle" });

async function enter(page: Page, email: string, button: string, password = PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("main").getByRole("button", { name: button }).click();
}

async function becomeAdmin(page: Page, link: string) {
  await open(page, link);
  await page.getByLabel("Name").fill("ada");
  await expectAccessible(page);
  await enter(page, "ada@example.com", "Save and sign in");
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
}

async function invite(admin: Page, browser: Browser, name: string, role: string) {
  await admin.getByLabel("Name").fill(name);
  await admin.getByLabel("Role", { exact: true }).selectOption(role);
  await admin.getByRole("button", { name: "Make a link" }).click();
  const link = await admin.getByRole("textbox", { name: `Link for ${name}` }).inputValue();
  const page = await browser.newPage();
  await open(page, link);
  await enter(page, `${role}@example.com`, "Save and sign in");
  await expect(page.getByRole("link", { name: `Signed in as ${name}` })).toBeVisible();
  return page;
}

test("behind a TLS proxy, the first admin invites people, and each is offered what their role allows", async ({
  page,
  browser,
  site,
}) => {
  await open(page, site.url);
  await expect(page.getByRole("heading")).toHaveText("There are no accounts yet");
  await becomeAdmin(page, site.firstLink);
  expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true, sameSite: "Lax" }]);

  await open(page, `${site.url}/people`);
  const viewer = await invite(page, browser, MARKUP, "viewer");
  await expectAccessible(page);
  const review = viewer.getByRole("navigation").getByRole("link", { name: "Review", exact: true });
  await expect(review).toHaveAttribute("href", "/checks");
  await viewer.getByRole("button", { name: "Menu" }).click();
  await expect(viewer.getByRole("link", { name: /^(Import|People|Settings)$/ })).toHaveCount(0);
  await expect(viewer.getByRole("button", { name: "Remove the example" })).toBeHidden();
  await open(viewer, `${site.url}/review`);
  await expect(viewer.getByRole("heading")).toHaveText("Your role does not open this page");
  await page.reload({ waitUntil: "networkidle" });
  await page.getByLabel(`Role of ${MARKUP}`, { exact: true }).selectOption("reviewer");
  await page.getByRole("button", { name: `Save the role of ${MARKUP}` }).click();
  await expect(page.getByRole("button", { name: `Save the role of ${MARKUP}` })).toBeHidden();
  await viewer.getByRole("link", { name: "Trajectories", exact: true }).click();
  await expect(review).toHaveAttribute("href", "/review");
  await review.click();
  await expect(viewer.getByRole("region", { name: "Verdict" })).toBeVisible();

  const ownRole = page.getByLabel("Role of ada", { exact: true });
  await ownRole.press("ArrowUp");
  await page.getByRole("button", { name: "Save the role of ada" }).click();
  await page.getByRole("button", { name: "Stay an admin" }).click();
  await expect(ownRole).toHaveValue("admin");
  await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);

  await page.getByRole("link", { name: "Signed in as ada" }).click();
  await page.getByLabel("What it is for").fill("trainer");
  await page.getByRole("button", { name: "Make a token" }).click();
  await expect(page.getByLabel("Your new token")).toHaveValue(/^filmroom_/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Revoke trainer" }).click();
  await expect(page.getByRole("table")).toHaveCount(0);

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await open(page, `${site.url}/trajectories?sort=name`);
  await enter(page, "ada@example.com", "Sign in", "not the password");
  await expect(page.getByRole("main").getByRole("alert")).toHaveText("The email or the password is wrong.");
  await enter(page, "ADA@example.com", "Sign in");
  await expect(page).toHaveURL(`${site.url}/trajectories?sort=name`);
  await expect(page.getByRole("link", { name: "Signed in as ada" })).toBeVisible();
});

test.describe("on plain HTTP, where a browser offers less", () => {
  test.use({ scheme: "http" });

  test("markup stays text, an injected script cannot run, and a verdict outlives its session", async ({
    page,
    site,
  }) => {
    await becomeAdmin(page, site.firstLink);
    expect(await page.evaluate(() => isSecureContext)).toBe(false);
    await open(page, `${site.url}/import`);
    const buffer = Buffer.from(
      JSON.stringify(
        textRun([{ thought: MARKUP, command: `echo "${MARKUP}"`, output: MARKUP }, ...steps(2)], {
          task: MARKUP,
        }),
      ),
    );
    await page
      .getByLabel("Files")
      .setInputFiles({ name: `${MARKUP}.json`, mimeType: "application/json", buffer });
    await page.getByLabel("Collection").fill(MARKUP);
    await page.getByRole("button", { name: "Import", exact: true }).click();
    await expect(page.getByRole("main").getByRole("status")).toHaveText("Done");
    await open(page, `${site.url}/trajectories?collection=${encodeURIComponent(MARKUP)}`);
    await page.getByRole("table").getByRole("link", { name: "<img src=x" }).click();
    await expect(page.getByRole("region", { name: "Turn 1" })).toContainText(MARKUP);
    await expect(page.locator("img[src=x]")).toHaveCount(0);

    const violation = await page.evaluate((markup) => {
      document.body.insertAdjacentHTML("beforeend", markup);
      return new Promise((resolve) =>
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
      );
    }, MARKUP);
    expect([violation, await page.title()]).toEqual(["script-src-attr", expect.not.stringMatching(/^ran$/)]);

    await page.goto(`${site.url}/review?queue=worst`);
    await page.waitForURL(/turn=/);
    await page.context().clearCookies();
    await page.getByRole("button", { name: /^Reject/ }).click();
    await page.keyboard.press("1");
    await expect(page.getByText("will be saved once ada is signed in again")).toBeVisible();
    const other = await page.context().newPage();
    await open(other, `${site.url}/sign-in`);
    await enter(other, "ada@example.com", "Sign in");
    await saved(page);
    const verdicts = await page.evaluate(() =>
      fetch("/api/v1/verdicts?reviewer=ada").then((response) => response.json()),
    );
    expect(verdicts.items).toMatchObject([{ decision: "reject", reason: "superficial" }]);
  });

  test(
    "the next person to sign in on a tab gets neither the last one's unsaved verdict nor their draft",
    { tag: "@slow" },
    async ({ page, browser, site }) => {
      await becomeAdmin(page, site.firstLink);
      await open(page, `${site.url}/people`);
      await (await invite(page, browser, "ben", "reviewer")).close();
      const rejections = async () => {
        const { items } = await page.evaluate(() =>
          fetch("/api/v1/verdicts?limit=1000").then((answer) => answer.json()),
        );
        return items
          .filter(({ decision }) => decision === "reject")
          .map(({ reviewer, reason }) => `${reviewer} ${reason}`);
      };
      const review = async (address = `${site.url}/review?queue=worst`) => {
        await page.goto(address);
        await page.waitForURL(/turn=/);
        await page.waitForLoadState("networkidle");
      };
      const switchTo = async (email: string, name: string) => {
        await page.getByRole("link", { name: "Jobs", exact: true }).click();
        await page.getByLabel("Email").waitFor();
        await Promise.all([page.waitForEvent("load"), enter(page, email, "Sign in")]);
        await expect(page.getByRole("link", { name: `Signed in as ${name}` })).toBeVisible();
        await page.waitForLoadState("networkidle");
      };

      await review();
      await page.context().clearCookies();
      await page.keyboard.type("x1");
      await expect(page.getByText("will be saved once ada is signed in again")).toBeVisible();
      await page.keyboard.press("e");
      await page.getByRole("textbox").first().fill("A draft of ada's.");
      const drafted = page.url();
      await switchTo("reviewer@example.com", "ben");
      await expect(page.getByText(/unsaved|will be saved/)).toHaveCount(0);

      await review(drafted);
      await expect(page.getByText("A draft of ada's.")).toHaveCount(0);
      await page.keyboard.type("x2");
      await saved(page);
      expect(await rejections()).toEqual(["ben ungrounded"]);

      await page.context().clearCookies();
      await switchTo("ada@example.com", "ada");
      await expect.poll(rejections).toEqual(["ben ungrounded", "ada superficial"]);
      await review(drafted);
      await expect(page.getByRole("textbox").first()).toHaveValue("A draft of ada's.");
    },
  );
});
