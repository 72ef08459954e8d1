import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { holdEmbeddedDatabase, type DatabaseHandle } from "@/lib/platform/db/embedded/hold";
import { cliJson, startCli } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { python, tinyModel, TRAINER_ENVIRONMENT } from "@/tests/support/python";
import { steps, textRun, toolRun } from "@/tests/support/runs";
import { scratchFolder } from "@/tests/support/scratch";
import { writeTree } from "@/tests/support/tree";

const scratch = scratchFolder();
const home = path.join(scratch, "home");
const NAME = "$(touch owned); `set`";

let hold: DatabaseHandle;
beforeAll(async () => {
  vi.stubEnv("FILMROOM_HOME", home);
  hold = await holdEmbeddedDatabase();
  const runs = {
    "a.json": textRun([{ command: "cat \uD800" }, ...steps(7)], { task: "A." }),
    "b.json": toolRun(steps(8), { task: "B." }),
  };
  await cliJson(home, "import", writeTree(path.join(scratch, "runs"), runs));
  await cliJson(home, "dataset", "create", NAME, "--target", "original");
});
afterAll(() => hold.release().then(() => rmSync(scratch, { recursive: true })));

const start = (args: string[], env = {}) => startCli(home, [...args, "--json"], env);
async function train(args: string[], env = {}) {
  const { status, stdout } = await start(["train", NAME, ...args], env).ended;
  return { exit: status, ...JSON.parse(stdout) };
}

test("with no Python, the message says what to do", async () => {
  expect(await train(["--preset", "cpu-demo"], { PATH: "" })).toMatchObject({
    exit: 1,
    status: "failed",
    adapter: null,
    error: expect.stringContaining("python3 was not found. Install it, or name one in FILMROOM_PYTHON"),
  });
});

test.each([["rank=0"], ["nothing=1"], ["model=a; rm -r b"]])(
  "the setting %s is wrong usage",
  async (setting) => {
    expect(await train(["--preset", "cpu-demo", "--set", setting])).toMatchObject({ exit: 2 });
  },
);

describe.skipIf(!python)("with Python", { timeout: 300_000 }, () => {
  const tiny = () => ["--preset", "cpu-demo", "--model", tinyModel(), "--set", "maxReplyTokens=4"];

  test("the paper's preset is refused on a small GPU before anything is installed", async () => {
    const programs = folderWith({ "nvidia-smi": "#!/bin/sh\necho 8192" });
    chmodSync(path.join(programs, "nvidia-smi"), 0o755);
    const { exit, error } = await train(["--preset", "paper"], { PATH: `${programs}:${process.env.PATH}` });
    expect([exit, error]).toEqual([1, expect.stringContaining("GPU with 22 GiB, and this machine's has 8")]);
    expect(existsSync(path.join(home, "python"))).toBe(false);
  });

  test("two processes train an adapter, and the fields that scripts rely on name it", async () => {
    const run = await train(
      [...tiny(), "--max-steps", "2", "--set", "processes=2", "--set", "accumulation=2"],
      TRAINER_ENVIRONMENT,
    );
    expect(run).toMatchObject({
      exit: 0,
      status: "done",
      steps: 2,
      adapter: path.join(home, "runs", run.run, "adapter"),
    });
    expect(readdirSync(run.adapter)).toEqual([
      "README.md",
      "adapter_config.json",
      "adapter_model.safetensors",
    ]);
    expect(readFileSync(path.join(run.adapter, "README.md"), "utf8")).toContain("on 2 x CPU");
  });

  test("when Filmroom is killed, the trainer saves a checkpoint and stops", async () => {
    const endless = ["--set", "epochs=1000", "--max-steps", "2000", "--set", "checkpointEvery=5000"];
    const { child, output, ended } = start(["train", NAME, ...tiny(), ...endless], TRAINER_ENVIRONMENT);
    await expect.poll(() => output.stderr, { timeout: 120_000 }).toMatch(/Run \w+: [1-9]/);
    child.kill("SIGKILL");
    await ended;
    const folder = path.join(home, "runs", /Run (\w+)/.exec(output.stderr)![1]!, "output");
    await expect.poll(() => readdirSync(folder).sort()).toEqual(["checkpoint.pt", "lock"]);
  });
});
