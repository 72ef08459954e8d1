// Next's standalone server, tied to the life of the launcher.
import { pathToFileURL } from "node:url";
import { packagePath } from "@/lib/platform/package-path";

// Next would wait for every open browser tab's connection.
process.env.NEXT_MANUAL_SIG_HANDLE = "true";
for (const event of ["SIGTERM", "disconnect"]) process.on(event, () => process.exit());
if (!process.connected) process.exit();

await import(pathToFileURL(packagePath("dist/web/server.js")).href);
