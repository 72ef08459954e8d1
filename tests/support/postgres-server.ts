import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";

/** The folder of an installed Postgres server's programs, 15 or later. */
export function postgresPrograms(): string | null {
  const debian = existsSync("/usr/lib/postgresql")
    ? readdirSync("/usr/lib/postgresql").map((version) => `/usr/lib/postgresql/${version}/bin`)
    : [];
  const folders = [...debian, ...(process.env.PATH ?? "").split(path.delimiter)];
  const major = (folder: string) =>
    Number(
      /\d+/.exec(
        spawnSync(path.join(folder, "postgres"), ["--version"], { encoding: "utf8" }).stdout ?? "",
      )?.[0],
    );
  return folders.find((folder) => existsSync(path.join(folder, "initdb")) && major(folder) >= 15) ?? null;
}

/** A throw-away server that listens only on a socket in its own folder. */
export function startPostgres(parent = "/tmp", { fsync = false } = {}) {
  const folder = mkdtempSync(path.join(parent, "filmroom-postgres-"));
  // Postgres will not run as root.
  const nobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = process.getuid?.() === 0 ? { uid: nobody("-u"), gid: nobody("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const data = path.join(folder, "data");
  const run = (program: string, ...args: string[]) =>
    execFileSync(path.join(postgresPrograms()!, program), ["-D", data, ...args], {
      ...user,
      cwd: folder,
      stdio: "pipe",
    });

  run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  const start = () =>
    run(
      "pg_ctl",
      "start",
      "--wait",
      "-l",
      path.join(folder, "log"),
      "-o",
      `-k ${folder} -p 5432 -c listen_addresses= -c fsync=${fsync}`,
    );
  start();
  return {
    folder,
    start,
    url: `postgresql://postgres@localhost:5432/postgres?host=${folder}`,
    stop() {
      run("pg_ctl", "stop", "--mode=immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
