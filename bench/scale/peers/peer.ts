import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { withConnection } from "../../../lib/platform/db/connection";
import { readJsonLines } from "../../../lib/platform/line-files";
import type { Run } from "../runs";

/** What a peer is measured on. */
export interface Trial {
  /** Holds a virtual environment for each peer. */
  installed: string;
  /** The socket of the Postgres server that Filmroom was measured on. */
  socketFolder: string;
  scratch: string;
  runsFile: string;
  turns: number;
}

export interface PeerTurn {
  run: number;
  turn: number;
  observation: string;
  reply: string;
}

const TURNS_A_REQUEST = 2000;

/** A peer gets a record for each turn, which is what a reviewer judges. */
export async function* turnBatches(file: string): AsyncGenerator<PeerTurn[]> {
  const batch: PeerTurn[] = [];
  let run = 0;
  for await (const document of readJsonLines(file)) {
    const { messages } = document as Run["document"];
    run++;
    for (const [at, { role, content: reply }] of messages.entries())
      if (role === "assistant")
        batch.push({ run, turn: at / 2, observation: messages[at - 1]?.content ?? "", reply });
    if (batch.length >= TURNS_A_REQUEST) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}

interface Server {
  /** Of its virtual environment, and of its database. */
  name: string;
  command: [program: string, ...args: string[]];
  env: Record<string, string>;
  health: string;
}

export async function withServer(trial: Trial, server: Server, measure: () => Promise<void>): Promise<void> {
  const {
    name,
    command: [program, ...args],
    env,
    health,
  } = server;
  await withConnection((client) => client.query(`CREATE DATABASE ${name}`));
  const log = path.join(trial.scratch, `${name}.log`);
  const output = openSync(log, "w");
  const child = spawn(path.join(trial.installed, name, "bin", program), args, {
    env: { ...process.env, DATABASE_URL: undefined, ...env },
    stdio: ["ignore", output, output],
  });
  const ended = once(child, "close");
  try {
    while (!(await fetch(health).catch(() => null))?.ok) {
      if (child.exitCode !== null)
        throw new Error(`${name} did not start: ${readFileSync(log, "utf8").slice(-2000)}`);
      await Promise.race([sleep(500), ended]);
    }
    await measure();
  } finally {
    child.kill("SIGKILL");
    await ended;
    await withConnection((client) => client.query(`DROP DATABASE ${name} WITH (FORCE)`));
  }
}

export async function requireOk(answer: Response | Promise<Response>): Promise<Response> {
  const response = await answer;
  if (response.ok) return response;
  throw new Error(`${response.url} answered ${response.status}: ${(await response.text()).slice(0, 500)}`);
}

export const asJson = (body: unknown, headers: object = {}): RequestInit => ({
  method: "POST",
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(body),
});

/** Fails on an export too small to hold the turns, which would flatter the peer. */
export async function download({ scratch, turns }: Trial, answer: Promise<Response>): Promise<void> {
  const file = createWriteStream(path.join(scratch, "peer-export"));
  await pipeline((await requireOk(answer)).body ?? [], file);
  if (file.bytesWritten < turns * 2000) throw new Error(`The export has only ${file.bytesWritten} bytes.`);
}

export async function msATurn({ turns }: Trial, work: () => Promise<void>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / turns;
}
