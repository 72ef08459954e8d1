// Exact counts read every selected row, so a page is sent without them and they follow in the same response.
import { log } from "./log";

/** `coming` gives null if the work failed. */
export type Later<Value> = { ready: Value } | { coming: Promise<Value | null> };

// Too short to notice, and long enough that a page about a few thousand trajectories comes whole.
const WAIT_MS = 15;

/** `what` names it in the log, should it fail. */
export function later<Value>(what: string, work: Promise<Value>): { coming: Promise<Value | null> } {
  return {
    coming: work.catch((error: unknown) => {
      log.error({ err: error }, `${what} could not be counted`);
      return null;
    }),
  };
}

export async function nowOrLater<Value>(what: string, work: Promise<Value>): Promise<Later<Value>> {
  const { coming } = later(what, work);
  const value = await Promise.race([
    coming,
    new Promise<null>((resolve) => setTimeout(resolve, WAIT_MS, null)),
  ]);
  return value === null ? { coming } : { ready: value };
}
