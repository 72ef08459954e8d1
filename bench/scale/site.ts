import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { z } from "zod";
import { startCli, whenServing } from "../../tests/support/cli";
import { startPostgres } from "../../tests/support/postgres-server";

export const DATABASES = ["embedded", "server"] as const;
export type Database = (typeof DATABASES)[number];

export const sizeOptions = {
  runs: z
    .string()
    .transform((list) => list.split(",").map(Number))
    .pipe(z.array(z.int().min(100))),
  database: z.enum(DATABASES).optional(),
};

export interface Cost {
  seconds: number;
  /** Of the command's own process, with its threads. */
  peakMegabytes: number;
}

/** A throw-away Filmroom, which this process's own `db()` also reaches. */
export class Site {
  readonly folder = mkdtempSync(path.join(tmpdir(), "filmroom-bench-"));
  private readonly home = path.join(this.folder, "home");
  private readonly postgres?: ReturnType<typeof startPostgres>;
  private readonly env: Record<string, string>;

  /** `checkout` is that of another version, whose commands it then runs. */
  constructor(
    database: Database,
    private readonly checkout?: string,
  ) {
    if (database === "server") this.postgres = startPostgres(undefined, { fsync: true });
    this.env = { DATABASE_URL: this.postgres?.url ?? "" };
    Object.assign(process.env, this.env, { FILMROOM_HOME: this.home });
  }

  get serverUrl(): string | undefined {
    return this.postgres?.url;
  }

  get socketFolder(): string | undefined {
    return this.postgres?.folder;
  }

  start(...args: string[]): ReturnType<typeof startCli> {
    return startCli(this.home, args, this.env, this.checkout);
  }

  async command(...args: string[]): Promise<Cost> {
    const began = performance.now();
    const { child, ended } = this.start(...args);
    let peakMegabytes = 0;
    const watch = setInterval(() => (peakMegabytes = peakOf(child.pid) ?? peakMegabytes), 100);
    const { status, stderr } = await ended;
    clearInterval(watch);
    if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr.slice(-2000)}`);
    return { seconds: (performance.now() - began) / 1000, peakMegabytes };
  }

  /** A command makes the database first, so that `serve` loads no example. */
  async serveEmpty(): ReturnType<typeof whenServing> {
    await this.command("list");
    return whenServing(this.start("serve", "--port", "0"));
  }

  remove(): void {
    this.postgres?.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function peakOf(pid?: number): number | undefined {
  try {
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    return kilobytes ? Number(kilobytes) / 1024 : undefined;
  } catch {
    return undefined;
  }
}
