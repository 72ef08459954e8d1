import { compileNode, compileWeb } from "./compile.mjs";
import { install } from "./setup.mjs";

await install({ installed: process.argv.includes("--installed") });
await compileNode();
await compileWeb();
