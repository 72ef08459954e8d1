import { useEffect, useState, type ReactNode } from "react";

// A hidden tab paints no frames.
const MAX_WAIT_MS = 100;

/** Runs `work` once the next frame is on screen. Returns a function that cancels it. */
export function afterPaint(work: () => void): () => void {
  let timer = setTimeout(run, MAX_WAIT_MS);
  const frame = requestAnimationFrame(() => {
    clearTimeout(timer);
    timer = setTimeout(run);
  });
  function cancel(): void {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
  }
  function run(): void {
    cancel();
    work();
  }
  return cancel;
}

/** Follows `value` one frame late. */
export function useAfterPaint<Value>(value: Value, first = value): Value {
  const [shown, setShown] = useState(first);
  useEffect(() => (shown === value ? undefined : afterPaint(() => setShown(value))), [shown, value]);
  return shown;
}

/** Draws changes to its children one frame late, so that the rest of the page need not wait for them. */
export function AfterPaint({ children }: { children: ReactNode }): ReactNode {
  return useAfterPaint(children);
}
