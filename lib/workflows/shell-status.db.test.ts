import { expect, test } from "vitest";
import { db } from "../platform/db/client";
import { loadShellStatus } from "./shell-status";

test("the indicator counts unfinished jobs, and names one that is running", async () => {
  expect(await loadShellStatus()).toEqual({
    jobs: { active: 0, paused: 0, first: null },
    hasTasks: false,
    hasTournaments: false,
    hasTeam: false,
  });
  const job = {
    kind: "import",
    runner: "command",
    input: {},
    unit: "files",
    total: 8,
    done: 2,
    failed: 1,
  } as const;
  for (const status of ["done", "paused", "queued", "running", "failed"] as const)
    await db().job.create({ data: { ...job, status, title: status } });
  expect((await loadShellStatus()).jobs).toMatchObject({
    active: 2,
    paused: 1,
    first: { title: "running", done: 3, total: 8 },
  });
});

test("a team is two people who may review", async () => {
  const hasTeamWith = async (name: string, role: "viewer" | "reviewer" | "admin") => {
    await db().user.create({ data: { id: name, name, email: `${name}@example.com`, role } });
    return (await loadShellStatus()).hasTeam;
  };
  expect(await hasTeamWith("ada", "admin")).toBe(false);
  expect(await hasTeamWith("vic", "viewer")).toBe(false);
  expect(await hasTeamWith("rae", "reviewer")).toBe(true);
});
