import { ChevronRight } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export function Disclosure({
  title,
  note,
  children,
  ...props
}: ComponentProps<"details"> & { title: string; note?: ReactNode }) {
  return (
    <details className="group" {...props}>
      <summary className="flex min-h-9 items-center gap-2 px-3 text-xs text-muted hover:bg-sunken">
        <ChevronRight className="-mr-1 -ml-1 size-3.5 group-open:rotate-90" />
        <span className="font-semibold text-ink">{title}</span>
        {note}
      </summary>
      {children}
    </details>
  );
}
