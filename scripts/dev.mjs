// Pages with hot reloading, beside a worker that also keeps the embedded database open.
import { spawn } from "node:child_process";
import { compileNode } from "./compile.mjs";
import { install, root, run } from "./setup.mjs";

await install();
await compileNode();
const worker = spawn(process.execPath, ["cli/bin.mjs", "worker"], { cwd: root, stdio: "inherit" });
process.on("exit", () => worker.kill());
run("next", ["dev", "--hostname", "127.0.0.1", ...process.argv.slice(2)]);
