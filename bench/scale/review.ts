import { chromium, type Page } from "@playwright/test";
import { installedBrowser } from "../../scripts/browser.mjs";
import { p95, type Report } from "./report";

const [KEYS, READING_MS] = [100, 300];

export async function measureReview(url: string, report: Report): Promise<void> {
  const browser = await chromium.launch({ executablePath: installedBrowser() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${url}/review?collection=bench`);
    await page.waitForURL(/turn=/);
    report.add("JavaScript to open Review, KB", (await page.evaluate(scriptBytes)) / 1000);

    const times = [];
    while (times.length < KEYS) {
      await page.waitForTimeout(READING_MS);
      times.push(await keyToPaint(page));
    }
    report.add("verdict key to next turn painted, p95 ms", p95(times));
  } finally {
    await browser.close();
  }
}

/** As sent, so compressed. */
function scriptBytes(): number {
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return resources
    .filter(({ name }) => /\.js(\?|$)/.test(name))
    .reduce((sum, one) => sum + one.encodedBodySize, 0);
}

// As text, since tsx adds helpers to named functions that a page does not have. A frame's paint is over by the next task.
const WATCH = `window.painted = new Promise((resolve) => {
  const shown = () => document.querySelector("article")?.getAttribute("aria-label");
  const before = shown();
  addEventListener("keydown", ({ timeStamp }) => {
    const frame = () => shown() === before ? requestAnimationFrame(frame) : setTimeout(() => resolve(performance.now() - timeStamp));
    requestAnimationFrame(frame);
  }, { once: true, capture: true });
}), null`;

async function keyToPaint(page: Page): Promise<number> {
  await page.evaluate(WATCH);
  await page.keyboard.press("a");
  return page.evaluate<number>("window.painted");
}
