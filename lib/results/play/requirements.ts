import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { environment } from "../../platform/config";
import { systemCode } from "../../platform/errors";

const TIMEOUT_MS = 30_000;
// Finding the module is quick. Importing it takes many seconds.
const FIND_COMMAND = `import importlib.util, os, sys
folder = importlib.util.find_spec("codeclash").submodule_search_locations[0]
sys.exit(not os.path.exists(folder + "/cli/app.py"))`;

/** The Python that CodeClash is installed in: the one that its command names, or else the one beside it. */
export async function codeClashPython(): Promise<string | null> {
  const named = environment().FILMROOM_CODECLASH ?? "codeclash";
  const folders = named.includes("/") ? ["."] : (process.env.PATH ?? "").split(path.delimiter);
  const program = folders
    .map((folder) => path.resolve(/* turbopackIgnore: true */ folder, named))
    .find(existsSync);
  if (!program) return null;
  const script = await readFile(program, "utf8").catch(() => "");
  const beside = path.join(/* turbopackIgnore: true */ path.dirname(await realpath(program)), "python3");
  return /^#!(\/\S*\/python[\d.]*)\s/.exec(script)?.[1] ?? beside;
}

/** What this machine lacks for a tournament, each with its remedy. */
export async function missingPrograms(): Promise<string[]> {
  const fault = (program: string, ...options: string[]): Promise<"absent" | "broken" | null> =>
    promisify(execFile)(program, options, { timeout: TIMEOUT_MS }).then(
      () => null,
      (error: unknown) => (systemCode(error) === "ENOENT" ? "absent" : "broken"),
    );
  const python = await codeClashPython();
  const [codeClash, docker] = await Promise.all([
    python && fault(python, "-c", FIND_COMMAND),
    fault("docker", "info"),
  ]);
  const remedies = [
    !python &&
      "CodeClash was not found. Install it, and put codeclash on PATH or name it in FILMROOM_CODECLASH.",
    !!codeClash &&
      `${python} has no CodeClash from July 2026 or later. Name the codeclash of its virtual environment in FILMROOM_CODECLASH.`,
    docker === "absent" && "Docker is not installed.",
    docker === "broken" && "Docker's engine does not answer. Start it, or give this user access to it.",
  ];
  return remedies.filter((remedy) => remedy !== false);
}
