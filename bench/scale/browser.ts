import { chromium, type Page } from "@playwright/test";
import { installedBrowser } from "../../scripts/browser.mjs";

const READING_MS = 300;

/** The page can reach nothing but `url`'s host. */
export async function withPage<Result>(url: string, work: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({
    executablePath: installedBrowser(),
    args: [`--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(url).hostname}`],
  });
  try {
    return await work(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  } finally {
    await browser.close();
  }
}

/** From a key until the expression `shown` names something else and is painted. A frame's paint is over by the next task. */
export async function keyToPaint(page: Page, key: string, shown: string): Promise<number> {
  await page.waitForTimeout(READING_MS);
  // As text, since tsx adds helpers to named functions that a page does not have.
  await page.evaluate(`window.painted = new Promise((resolve, reject) => {
    const before = ${shown};
    let pressedAt;
    addEventListener("keydown", ({ timeStamp }) => (pressedAt = timeStamp), { capture: true });
    const frame = () => [before, undefined].includes(${shown})
      ? requestAnimationFrame(frame)
      : setTimeout(() => resolve(performance.now() - pressedAt));
    requestAnimationFrame(frame);
    setTimeout(() => reject(new Error("The key changed nothing.")), 60000);
  }), null`);
  await page.keyboard.press(key);
  return page.evaluate<number>("window.painted");
}
