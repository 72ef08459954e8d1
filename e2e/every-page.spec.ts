import { expect, test, type Page } from "@playwright/test";
import { readdirSync } from "node:fs";
import path from "node:path";
import { cliJson } from "../tests/support/cli";
import { startTeam } from "../tests/support/team";
import type { Visitor } from "../tests/support/visitor";

const APP = path.resolve(import.meta.dirname, "../app");
const FIXED_PAGES = readdirSync(APP, { recursive: true, encoding: "utf8" })
  .filter((file) => path.basename(file) === "page.tsx" && !file.includes("["))
  .map((file) => path.join("/", path.dirname(file)));

// Fields that only choose what is shown.
const FOR_READING =
  /^(Search and filter|With |Compare with|Overlay run|Student$|Its base$|Its dataset$|Its teacher$|Find|Search)/;

/** What is wrong with the page that is open, and where its links lead. */
function inspect(page: Page) {
  return page.getByRole("main").evaluate((main: HTMLElement) => {
    const visible = <Found extends HTMLElement>(selector: string) =>
      [...main.querySelectorAll<Found>(selector)].filter((one) => one.checkVisibility());
    return {
      words: main.innerText
        .replace(visible("h1")[0]?.innerText ?? "", "")
        .trim()
        .split(/\s+/).length,
      fields: visible<HTMLInputElement>("input, select, textarea").map(
        (field) => field.ariaLabel ?? field.labels?.[0]?.innerText ?? field.outerHTML,
      ),
      links: visible<HTMLAnchorElement>("a[href]").map(({ pathname }) => pathname),
      overflow: document.documentElement.scrollWidth - innerWidth,
    };
  });
}

test(
  "for each role, with data and without, no page is only a heading, too wide, or offers what it would refuse",
  { tag: "@slow" },
  async ({ browser }) => {
    // It opens about 180 pages.
    test.slow();
    const team = await startTeam({ FILMROOM_CODECLASH: "/absent", DOCKER_HOST: "unix:///absent" });
    const cli = async (...args: string[]) => (await cliJson(team.home, ...args)).json;
    const first = async (list: string) => (await team.admin.api("GET", list)).json.items[0].id as string;

    async function walk(role: string, visitor: Visitor, addresses: string[]): Promise<string[]> {
      // The server draws every page whole, and roles hide controls by CSS, so no script is needed.
      const page = await browser.newPage({ javaScriptEnabled: false, viewport: { width: 480, height: 900 } });
      await page
        .context()
        .addCookies([...visitor.cookies].map(([name, value]) => ({ name, value, url: team.url })));
      const [faults, refused, links] = [[] as string[], new Set<string>(), new Map<string, string>()];
      for (const address of addresses) {
        const status = (await page.goto(team.url + address))!.status();
        if (status === 403) refused.add(address);
        if (status >= 500) faults.push(`${address} failed`);
        if (status !== 200) continue;
        const seen = await inspect(page);
        if (seen.words < 8) faults.push(`${address} is only a heading`);
        // The review screen is for a keyboard.
        if (seen.overflow > 0 && address !== "/review")
          faults.push(`${address} is ${seen.overflow} px too wide`);
        if (role === "viewer" && !page.url().endsWith("/account"))
          for (const field of seen.fields.filter((name) => !FOR_READING.test(name)))
            faults.push(`${address} offers ${field}`);
        for (const link of seen.links) links.set(link, address);
      }
      for (const [link, from] of links) if (refused.has(link)) faults.push(`${from} links to ${link}`);
      await page.close();
      return faults.map((fault) => `${role}: ${fault}`);
    }

    try {
      const people = {
        viewer: await team.add("vic", "viewer"),
        reviewer: await team.add("rae", "reviewer"),
        admin: team.admin,
      };
      const walkAll = async (addresses: string[]) =>
        (
          await Promise.all(Object.entries(people).map(([role, visitor]) => walk(role, visitor, addresses)))
        ).flat();

      const collections: { name: string }[] = (await team.admin.api("GET", "/collections")).json.items;
      await cli("dataset", "create", "lessons", "--preset", "vanilla");
      const { run } = await cli("train", "lessons", "--preset", "cpu-demo", "--on", "bundle");
      const [{ id: tournament }] = await cli("tournaments");
      const dataset = await first("/datasets");
      const withData = [
        `/trajectories/${await first("/trajectories")}`,
        `/datasets/${dataset}`,
        `/training/${run}`,
        `/training/${run}/play`,
        `/tournaments/${tournament}`,
        "/tournaments/compare?student=pupil",
        `/jobs/${await first("/jobs")}`,
      ];
      expect.soft(await walkAll([...FIXED_PAGES, ...withData])).toEqual([]);

      await team.admin.action("deleteRunAction", run);
      await team.admin.action("deleteDatasetAction", dataset);
      for (const { name } of collections) await team.admin.action("deleteCollectionAction", name);
      expect([await cli("list"), (await team.admin.api("GET", "/datasets")).json.items]).toEqual([[], []]);
      expect(await walkAll(FIXED_PAGES)).toEqual([]);
    } finally {
      await team.close();
    }
  },
);
