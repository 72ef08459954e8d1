import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { FilmroomError } from "@/lib/platform/errors";
import { warn } from "../output";

const MOST_QUICK_EXITS = 5;
const QUICK_EXIT_MS = 3000;
const STOP_TIMEOUT_MS = 10_000;

export interface Child {
  /** Resolves on the child's first message. */
  ready: Promise<void>;
  /** Rejects if it keeps dying as soon as it starts. */
  gaveUp: Promise<never>;
  stop(): Promise<void>;
}

/** Runs a Node script, and again whenever it dies. Its IPC channel closing tells it that the launcher has gone. */
export function supervise(name: string, args: string[], env: NodeJS.ProcessEnv): Child {
  let child: ChildProcess;
  let stopping = false;
  let quickExits = 0;
  let onReady: () => void;
  let giveUp: (error: Error) => void;
  const ready = new Promise<void>((resolve) => (onReady = resolve));
  const gaveUp = new Promise<never>((_, reject) => (giveUp = reject));

  function start(): void {
    const startedAt = Date.now();
    // Detached, so that Ctrl-C reaches only the launcher, which stops things in order.
    child = spawn(process.execPath, args, {
      env,
      detached: true,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    child.once("message", () => onReady());
    child.once("exit", () => {
      if (stopping) return;
      quickExits = Date.now() - startedAt < QUICK_EXIT_MS ? quickExits + 1 : 0;
      if (quickExits >= MOST_QUICK_EXITS)
        return giveUp(new FilmroomError("unavailable", `The ${name} keeps stopping.`));
      warn(`The ${name} stopped, and is being started again.`);
      start();
    });
  }
  start();

  async function stop(): Promise<void> {
    stopping = true;
    if (child.exitCode !== null || child.signalCode !== null) return;
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    child.kill("SIGTERM");
    await once(child, "exit");
    clearTimeout(timer);
  }
  return { ready, gaveUp, stop };
}
