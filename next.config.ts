import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  // No page optimises images, and sharp is a native module that would tie the package to one platform.
  outputFileTracingExcludes: { "*": ["node_modules/@img/**", "node_modules/sharp/**"] },
  images: { unoptimized: true },
  poweredByHeader: false,
  // `next dev` would otherwise write an AGENTS.md into the checkout.
  agentRules: false,
  // `authInterrupts` is for `forbidden()`.
  experimental: { authInterrupts: true, agentUpgrade: false },
  // Bundled, since the package ships no node_modules of its own for it.
  transpilePackages: ["pino"],
  // `npm run typecheck` does this, so that a first start need not.
  typescript: { ignoreBuildErrors: true },
  headers: () =>
    Promise.resolve([
      {
        source: "/:path*",
        headers: [
          { key: "X-Content-Type-Options", value: "nosniff" },
          { key: "X-Frame-Options", value: "DENY" },
          { key: "Referrer-Policy", value: "same-origin" },
        ],
      },
      {
        source: "/api/:path*",
        headers: [
          { key: "Content-Security-Policy", value: "default-src 'none'" },
          // A caching proxy must not hand one person's download to the next.
          { key: "Cache-Control", value: "private, no-store, no-transform" },
        ],
      },
    ]),
};

export default config;
