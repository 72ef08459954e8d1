import { keyToPaint, withPage } from "./browser";
import { p95, type Report } from "./report";

const KEYS = 100;
const TURN = `document.querySelector("article")?.getAttribute("aria-label")`;

export function measureReview(url: string, report: Report): Promise<void> {
  return withPage(url, async (page) => {
    await page.goto(`${url}/review?collection=bench`);
    await page.waitForURL(/turn=/);
    report.add("JavaScript to open Review, KB", (await page.evaluate(scriptBytes)) / 1000);

    const times = [];
    while (times.length < KEYS) times.push(await keyToPaint(page, "a", TURN));
    report.add("verdict key to next turn painted, p95 ms", p95(times));
  });
}

/** As sent, so compressed. */
function scriptBytes(): number {
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return resources
    .filter(({ name }) => /\.js(\?|$)/.test(name))
    .reduce((sum, one) => sum + one.encodedBodySize, 0);
}
