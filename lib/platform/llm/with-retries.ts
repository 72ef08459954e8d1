import timers from "node:timers/promises";
import type { Model } from "./model";
import { ModelError } from "./model-error";

const MOST_ATTEMPTS: Record<ModelError["kind"], number> = {
  busy: 10,
  connection: 4,
  server: 4,
  setup: 1,
  request: 1,
};
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [500, 30_000];
const LONGEST_ASKED_WAIT_MS = 10 * 60_000;

/**
 * Retries what may pass. It is here and not in the SDKs so that one rate limit holds back all of a job's calls,
 * and a spent quota, which is also a 429, is not retried at all. `stopped` ends a wait, but not a call.
 */
export function withRetries(model: Model, stopped: AbortSignal): Model {
  let holdUntil = 0;
  const wait = (milliseconds: number) =>
    timers.setTimeout(milliseconds, null, { signal: AbortSignal.any([stopped]) });

  return async (request) => {
    for (let attempt = 1; ; attempt++) {
      while (Date.now() < holdUntil) await wait(holdUntil - Date.now());
      stopped.throwIfAborted();
      try {
        return await model(request);
      } catch (error) {
        if (!(error instanceof ModelError) || attempt >= MOST_ATTEMPTS[error.kind]) throw error;
        const backOff =
          Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_WAIT_MS) * (1 - Math.random() / 4);
        const delay = error.retryAfterMs ?? backOff;
        if (delay > LONGEST_ASKED_WAIT_MS) throw new ModelError(error.message, "setup");
        if (error.kind === "busy") holdUntil = Math.max(holdUntil, Date.now() + delay);
        else await wait(delay);
      }
    }
  };
}
