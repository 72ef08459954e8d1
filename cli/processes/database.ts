import { setFlagsFromString } from "node:v8";
import { ownDatabase } from "@/lib/platform/db/embedded/owner";

// Node 20 would compile all of Postgres before starting it.
setFlagsFromString("--wasm-lazy-compilation");
// By default it would also optimise much that runs only at the start, which costs a fifth of that start.
setFlagsFromString("--wasm-tiering-budget=30000000");
await ownDatabase();
process.exit();
