import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "@/components/shell/providers";
import { TopBar } from "@/components/shell/top-bar";
import { QUERY_PARAMETERS } from "@/lib/trajectory/selection/selection";
import { loadShellStatus } from "@/lib/workflows/shell-status";
import { currentPerson } from "./_server/person";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Filmroom", template: "%s · Filmroom" },
};

// Every page shows what is in the database now.
export const dynamic = "force-dynamic";

export default async function RootLayout({ children }: { children: ReactNode }) {
  // If the database is away, the page says so, which it cannot once its layout has failed.
  const person = await currentPerson().catch(() => null);
  const status = person && (await loadShellStatus().catch(() => null));
  const nonce = (await headers()).get("x-filmroom-nonce") ?? undefined;
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`} suppressHydrationWarning>
      <head>
        {/* Not in the metadata, which a navigation takes away for a moment, sending the browser to /favicon.ico. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body data-role={person?.role} className="bg-page text-sm text-ink antialiased">
        <Providers nonce={nonce}>
          {status && <TopBar {...{ person, status }} filterParameters={[...QUERY_PARAMETERS, "ids"]} />}
          <main>{children}</main>
        </Providers>
      </body>
    </html>
  );
}
