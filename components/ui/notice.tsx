import clsx from "clsx";
import type { ReactNode } from "react";
import { SOFT_TONES, type SoftTone } from "./badge";

export function Notice({
  tone = "neutral",
  action,
  children,
}: {
  tone?: SoftTone;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div
      role={tone === "bad" ? "alert" : undefined}
      className={clsx("flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3 py-2", SOFT_TONES[tone])}
    >
      <div className="min-w-0 flex-1 basis-40 wrap-anywhere">{children}</div>
      {action && <div className="shrink-0 text-ink">{action}</div>}
    </div>
  );
}

export function ErrorNotice({ error }: { error: string | null | undefined }) {
  return error ? <Notice tone="bad">{error}</Notice> : null;
}
