import type { ReactNode } from "react";
import { Card, CardTitle } from "./card";

export function LogCard({ log, children }: { log: string; children?: ReactNode }) {
  if (!log) return null;
  return (
    <Card aria-label="Log">
      <CardTitle title="Log">{children}</CardTitle>
      {/* A reversed column stays scrolled to its end as lines arrive. */}
      <div
        role="group"
        aria-label="End of the log"
        tabIndex={0}
        className="flex max-h-56 flex-col-reverse overflow-y-auto border-t"
      >
        <pre className="p-3 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{log}</pre>
      </div>
    </Card>
  );
}
