import { readdirSync } from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { startServe } from "./cli";

/** A Filmroom that lasts as long as the test. */
export async function serve(home: string, env?: Record<string, string>) {
  const server = await startServe(home, env);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

export const health = (url: string) =>
  fetch(`${url}/api/health`).then(
    ({ status }) => status,
    () => "closed",
  );

export const sockets = (home: string) => readdirSync(path.join(home, "run"));
