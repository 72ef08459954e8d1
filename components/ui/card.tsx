import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export function Card({ className, ...props }: ComponentProps<"section">) {
  return <section className={clsx("rounded-lg border bg-surface", className)} {...props} />;
}

/** The title line of a card, or of one part of it. */
export function CardTitle({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <div className="flex min-h-9 flex-wrap items-center gap-x-2 px-3 py-1 text-xs text-muted">
      <h2 className="font-semibold text-ink">{title}</h2>
      {children}
    </div>
  );
}
