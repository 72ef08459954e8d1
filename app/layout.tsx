import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Providers } from "@/components/shell/providers";
import { TopBar } from "@/components/shell/top-bar";
import { currentReviewer } from "./_server/reviewer";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Filmroom", template: "%s · Filmroom" },
};

// Every page shows what is in the database now.
export const dynamic = "force-dynamic";

export default async function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`} suppressHydrationWarning>
      <head>
        {/* Not in the metadata, which a navigation takes away for a moment, sending the browser to /favicon.ico. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body className="bg-page text-sm text-ink antialiased">
        <Providers>
          <TopBar reviewer={await currentReviewer()} />
          <main>{children}</main>
        </Providers>
      </body>
    </html>
  );
}
