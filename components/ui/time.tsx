"use client";

import { useSyncExternalStore } from "react";

const never = () => () => undefined;

/** In the reader's own time zone, which only the browser knows. */
export function Time({ at }: { at: string }) {
  const local = (): string =>
    new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const text = useSyncExternalStore(never, local, () => at.slice(0, 10));
  return (
    <time dateTime={at} className="text-xs text-muted">
      {text}
    </time>
  );
}
