import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { environment, environmentWithout, homePath } from "../../platform/config";
import { FilmroomError } from "../../platform/errors";
import { runPath } from "../run-files";
import type { Backend, TrainingContext } from "./backend";

const SECRETS = [
  "DATABASE_URL",
  "ANTHROPIC_API_KEY",
  "OPENAI_API_KEY",
  "RAY_AUTH_TOKEN",
  "VLLM_API_KEY",
  "OPPONENT_API_KEY",
];

export const local: Backend = {
  check: (training) => launch(training, ["--check"]),
  async train(training) {
    const output = runPath(training.run.id, "output");
    await launch(training, ["--attached", "--output", output, "--environment", homePath("python")]);
    return path.join(output, "results.zip");
  },
};

/** The trainer saves a checkpoint and stops when its input closes, which also happens if this process dies. */
async function launch({ run, job: { signal }, recorder }: TrainingContext, options: string[]): Promise<void> {
  signal.throwIfAborted();
  const named = environment().FILMROOM_PYTHON;
  const python = named?.includes("/") ? path.resolve(named) : named;

  const child = spawn(python ?? "python3", [path.join(runPath(run.id, "bundle"), "run.py"), ...options], {
    env: { ...environmentWithout(...SECRETS), FILMROOM_PYTHON: python },
    // Ctrl-C in a terminal should reach it once, through this process.
    detached: true,
  });
  await once(child, "spawn").catch((cause: unknown) => {
    const remedy = python
      ? `FILMROOM_PYTHON names ${python}, which cannot be run. Correct it, or unset it`
      : "Training here needs Python 3.11 or later, and python3 was not found. Install it, or name one in FILMROOM_PYTHON";
    throw new FilmroomError("unavailable", `${remedy}. Ray and bundles need no Python here.`, { cause });
  });
  const closed = once(child, "close");
  const stop = (): void => void child.stdin.destroy();
  signal.addEventListener("abort", stop);
  try {
    if (signal.aborted) stop();
    await Promise.all(
      [child.stdout, child.stderr].map(async (input) => {
        for await (const line of createInterface({ input, crlfDelay: Infinity })) await recorder.read(line);
      }),
    );
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
  }
  await closed;
  if (child.exitCode === 0) return;
  throw new FilmroomError(
    "unavailable",
    recorder.error ??
      `The trainer ended with ${child.signalCode ?? `status ${child.exitCode}`}. Its log has the rest.`,
  );
}
