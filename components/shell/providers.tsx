"use client";

import { ThemeProvider } from "next-themes";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { Toaster } from "sonner";

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  return (
    <ThemeProvider attribute="class" enableColorScheme={false} nonce={nonce}>
      <NuqsAdapter>{children}</NuqsAdapter>
      <Toaster
        position="top-center"
        closeButton
        style={
          {
            "--normal-bg": "var(--color-surface)",
            "--normal-text": "var(--color-ink)",
            "--normal-border": "var(--color-line)",
          } as React.CSSProperties
        }
      />
    </ThemeProvider>
  );
}
