import { spawn } from "node:child_process";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { environmentWithout } from "../../platform/config";
import { FilmroomError } from "../../platform/errors";
import { packagePath } from "../../platform/package-path";
import { playPath } from "./play-folder";
import { codeClashPython } from "./requirements";

// When its input closes, however Filmroom ended, the watcher interrupts CodeClash so that it can remove its containers,
// and then kills what is left. Otherwise it would go on spending with nobody to stop it.
const WATCHDOG_SCRIPT = `exec 3<&0
(cat <&3; kill -INT 0; sleep 20; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-`;

export interface Launched {
  /** Null if a signal ended it. */
  status: Promise<number | null>;
  stop: () => void;
}

export const playScript = (): string => packagePath("trainer/play.py");

export async function launchCodeClash(jobId: string): Promise<Launched> {
  const python = await codeClashPython();
  if (!python) throw new FilmroomError("unavailable", "CodeClash was not found.");
  const log = await open(playPath(jobId, "log.txt"), "a");
  const command = [python, playScript(), playPath(jobId, "config.yaml"), playPath(jobId, "logs")];
  const child = spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT, "sh", ...command], {
    cwd: playPath(jobId),
    env: {
      ...environmentWithout("DATABASE_URL", "RAY_AUTH_TOKEN", "GITHUB_TOKEN"),
      PYTHONUNBUFFERED: "1",
      PYTHONUTF8: "1",
    },
    stdio: ["pipe", log.fd, log.fd],
    detached: true,
  });
  const status = once(child, "exit").then(() => child.exitCode);
  await log.close();
  return { status, stop: () => void child.stdin?.destroy() };
}
