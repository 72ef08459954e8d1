import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { HOUR_MS, isBackupDue } from "@/lib/platform/backup/automatic";
import { log } from "@/lib/platform/log";
import { packagePath } from "@/lib/platform/package-path";

const LOOK_EVERY_MS = 10 * 60_000;

/** Each backup is a process of its own, which gives its memory back. Gives the way to stop. */
export function scheduleBackups(
  env: NodeJS.ProcessEnv,
  { startNow }: { startNow: boolean },
): () => Promise<void> {
  let running: ChildProcess | undefined;
  function look(): void {
    if (running || !isBackupDue(HOUR_MS)) return;
    running = spawn(process.execPath, [packagePath("dist/node/main.mjs"), "backup"], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    let said = "";
    running.stderr?.setEncoding("utf8").on("data", (text: string) => (said += text));
    running.once("close", (status) => {
      running = undefined;
      if (status) log.error({ cause: said.trim().split("\n").at(-1) }, "The automatic backup failed");
    });
  }
  if (startNow) look();
  const timer = setInterval(look, LOOK_EVERY_MS);
  return async () => {
    clearInterval(timer);
    if (running?.kill()) await once(running, "close");
  };
}
