import clsx from "clsx";
import type { ReactNode } from "react";

const WIDTHS = { narrow: "max-w-3xl", wide: "max-w-6xl", full: "max-w-[110rem]" };

interface Props {
  title: string;
  width?: keyof typeof WIDTHS;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, width = "wide", actions, children }: Props) {
  return (
    <div className={clsx("mx-auto space-y-4 px-4 py-6 sm:px-6", WIDTHS[width])}>
      <div className="flex min-h-8 flex-wrap items-center gap-2">
        <h1 className="mr-auto min-w-0 text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {actions}
      </div>
      {children}
    </div>
  );
}
