import { useEffect, useState } from "react";
import type { Later } from "@/lib/platform/later";

interface Arrival<Value> {
  /** Undefined until one has arrived, and null if it failed. */
  value: Value | null | undefined;
  /** Another is on its way. Until then `value` is the one before, so that turning a page blanks nothing. */
  isWaiting: boolean;
}

/** Not Suspense, which holds up a navigation within a page, and shows its fallback for at least 300 ms. */
export function useLater<Value>(later: Later<Value>): Arrival<Value> {
  const [last, setLast] = useState<{ of: Later<Value>; value: Value | null }>();
  useEffect(() => {
    let isWanted = true;
    const arrive = (value: Value | null): void => void (isWanted && setLast({ of: later, value }));
    // It is refused if the response breaks off.
    Promise.resolve("ready" in later ? later.ready : later.coming).then(arrive, () => arrive(null));
    return () => {
      isWanted = false;
    };
  }, [later]);
  if ("ready" in later) return { value: later.ready, isWaiting: false };
  return { value: last?.value, isWaiting: last?.of !== later };
}
