import "./build.mjs";

// In this process rather than a child, so that a signal reaches the launcher directly.
process.argv.splice(2, 0, "serve");
await import("../cli/bin.mjs");
