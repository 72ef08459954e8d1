import { setFlagsFromString } from "node:v8";
import { ownDatabase } from "@/lib/platform/db/embedded/owner";

// Node 20 would compile all of Postgres before starting it.
setFlagsFromString("--wasm-lazy-compilation");
await ownDatabase();
process.exit();
