import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

const THIS_CHECKOUT = path.resolve(import.meta.dirname, "../..");

/** Starts the built command with none of the user's settings. */
export function startCli(
  home: string,
  args: string[],
  env: Record<string, string> = {},
  checkout = THIS_CHECKOUT,
) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DATABASE_URL|FILMROOM_|RAY_|ANTHROPIC_|OPENAI_|NODE_ENV)/.test(name),
  );
  const child: ChildProcessWithoutNullStreams = spawn(
    process.execPath,
    [path.resolve(checkout, "cli/bin.mjs"), ...args],
    {
      env: {
        ...Object.fromEntries(inherited),
        FILMROOM_HOME: home,
        FILMROOM_REVIEWER: "ana",
        ...env,
      } as unknown as NodeJS.ProcessEnv,
    },
  );
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = once(child, "close").then(([status]) => ({ status: status as number | null, ...output }));
  return { child, output, ended };
}

/** A data folder, alone or with the server that is its database. */
export type Place = string | { home: string; url?: string };

export async function cliJson(place: Place, ...args: string[]) {
  const { home, url = "" } = typeof place === "string" ? { home: place } : place;
  const { status, stdout, stderr } = await startCli(home, [...args, "--json"], { DATABASE_URL: url }).ended;
  return { status, stderr, json: JSON.parse(stdout) };
}

/** A new folder gets the BattleSnake example, whose 101 rewrites are enough for a spot check. */
export const startServe = (home: string, env: Record<string, string> = {}, port = "0") =>
  whenServing(startCli(home, ["serve", "--port", port, "--example", "battlesnake"], env));

export async function whenServing({ child, output, ended }: ReturnType<typeof startCli>) {
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => output.stdout.includes("\n") && resolve(/http\S+/.exec(output.stdout)![0]));
    void ended.then(({ stderr }) => reject(new Error(`serve ended early: ${stderr}`)));
  });
  const stop = (signal: NodeJS.Signals = "SIGINT") => (child.kill(signal), ended);
  return { url, stop, output, pid: child.pid! };
}
