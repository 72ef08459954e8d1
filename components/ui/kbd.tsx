import type { ReactNode } from "react";

export function Kbd({ children }: { children: ReactNode }) {
  return (
    <kbd className="min-w-4.5 rounded border border-current/30 px-1 text-center font-mono text-[0.6875rem] leading-4 font-normal">
      {children}
    </kbd>
  );
}
