import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { vi } from "vitest";
import { freePort } from "./free-port";
import { python } from "./python";

export const RAY_TOKEN = "a-token-for-this-test-only";

/** A real Ray head on loopback, with token authentication. */
export async function startRay() {
  const folder = mkdtempSync(path.join(tmpdir(), "ray-"));
  const [port, agent] = [await freePort(), await freePort()];
  const options = {
    port: 0,
    "dashboard-port": port,
    "dashboard-agent-listen-port": agent,
    "temp-dir": folder,
    "num-cpus": 1,
    "object-store-memory": 80_000_000,
  };
  const head = spawn(
    path.resolve(python!, "../ray"),
    [
      "start",
      "--head",
      "--block",
      "--disable-usage-stats",
      ...Object.entries(options).map(([name, value]) => `--${name}=${value}`),
    ],
    {
      // The second variable keeps it on loopback on Linux too.
      env: {
        ...process.env,
        RAY_AUTH_MODE: "token",
        RAY_AUTH_TOKEN: RAY_TOKEN,
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER: "0",
        RAY_gcs_server_port_wait_time_s: "120",
        HF_HUB_OFFLINE: "1",
      },
      stdio: ["ignore", "ignore", "inherit"],
    },
  );
  const ended = once(head, "exit");
  const jobs = async () =>
    (
      await fetch(`http://127.0.0.1:${port}/api/jobs/`, { headers: { authorization: `Bearer ${RAY_TOKEN}` } })
    ).json();
  async function stop() {
    head.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  await vi
    .waitFor(jobs, { timeout: 150_000, interval: 500 })
    .catch(async (error) => (await stop(), Promise.reject(error)));
  return { port, jobs, stop };
}

/** A line to a port, which can be cut, and which loses the answer to the first job submitted over it. */
export async function faultyLine(port: number) {
  const line = { isCut: false, hasLostAnswer: false, address: "", close: () => void server.close() };
  const server = createServer((near: Socket) => {
    if (line.isCut) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) socket.on("error", () => (near.destroy(), far.destroy()));
    near.once("data", (start) => {
      if (line.hasLostAnswer || !start.toString().startsWith("POST /api/jobs/ ")) return void far.pipe(near);
      line.hasLostAnswer = true;
      far.once("data", () => (near.destroy(), far.destroy()));
    });
    near.pipe(far);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  line.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return line;
}
