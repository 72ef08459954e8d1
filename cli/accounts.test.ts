import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cliJson } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { serve } from "@/tests/support/serve";
import { startTeam } from "@/tests/support/team";
import { firstLinkIn, join, PASSWORD, Visitor } from "@/tests/support/visitor";

let team: Awaited<ReturnType<typeof startTeam>>;
beforeAll(async () => void (team = await startTeam({ FILMROOM_LOG: "info" })));
afterAll(() => team.close());

const statusOf = async (visitor: Visitor) => (await visitor.api("GET", "/jobs")).status;
const withToken = (token: string) => new Visitor(team.url, { authorization: `Bearer ${token}` });
const signIn = (name: string, password: string, visitor = new Visitor(team.url)) =>
  visitor.action("signInAction", { email: `${name}@example.com`, password });

test("a link works once, even for two at once, and there is no other way to an account", async () => {
  await expect(join(team.url, firstLinkIn(team.output.stdout), "eve")).rejects.toThrow("has been used");
  const { value: link } = await team.admin.action("inviteAction", { name: "bo", role: "viewer" });
  const both = await Promise.allSettled([join(team.url, link, "bo"), join(team.url, link, "bo2")]);
  expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(await team.admin.action("inviteAction", { name: "bo", role: "viewer" })).toMatchObject({
    code: "conflict",
  });

  const { value: withdrawn } = await team.admin.action("inviteAction", { name: "cy", role: "admin" });
  await team.admin.action("withdrawInvitationAction", "cy");
  await expect(join(team.url, withdrawn, "cy")).rejects.toThrow("has been used");
  expect((await new Visitor(team.url).request("/api/auth/sign-up/email", { method: "POST" })).status).toBe(
    404,
  );
});

test("guesses are limited whatever address they claim, and a link from the command lets the owner back in", async () => {
  const earlier = await team.add("di", "reviewer");
  const guesses = await Promise.all(
    Array.from({ length: 8 }, (_, at) =>
      signIn("di", `guess number ${at}`, new Visitor(team.url, { "x-forwarded-for": `192.0.2.${at}` })),
    ),
  );
  expect(guesses.map(({ code }) => code).sort()).toEqual([
    ...Array(5).fill("invalid"),
    ...Array(3).fill("too-many"),
  ]);
  expect(await signIn("di", PASSWORD)).toMatchObject({ code: "too-many" });

  const { json } = await cliJson(team.home, "invite", "di", "--role", "admin");
  expect(json).toEqual({ link: expect.stringMatching(/^http:\/\/filmroom\.test\/join\//), role: "reviewer" });
  const again = await join(team.url, json.link, "di");
  expect([await statusOf(earlier), await statusOf(again)]).toEqual([401, 200]);

  const lines = team.output.stderr.split("\n").filter((line) => line.startsWith("{"));
  expect(lines.map((line) => JSON.parse(line).msg)).toContain("A password was refused");
  expect(team.output.stderr).not.toMatch(/guess number|correct horse|filmroom_/);
});

test("an admin's links end with their role, and a name cannot differ from another only in case", async () => {
  await team.add("kim", "reviewer");
  const endings = {
    ivo: ["setRoleAction", { name: "ivo", role: "reviewer" }],
    jo: ["removeAccountAction", "jo"],
  } as const;
  for (const [name, [action, input]] of Object.entries(endings)) {
    const admin = await team.add(name, "admin");
    const { value: link } = await admin.action("inviteAction", {
      name: "kim",
      role: "reviewer",
      isReset: true,
    });
    await team.admin.action(action, input);
    await expect(join(team.url, link, "kim")).rejects.toThrow("has been used");
  }
  expect(await team.admin.action("inviteAction", { name: "Kim", role: "viewer" })).toMatchObject({
    code: "conflict",
  });
});

test("a new password signs out the other browsers, and signing out ends the session itself", async () => {
  const [one, other] = [await team.add("fay", "viewer"), new Visitor(team.url)];
  await signIn("fay", PASSWORD, other);
  const change = (currentPassword: string) =>
    one.action("changePasswordAction", { currentPassword, newPassword: "another long one" });
  expect(await change("not the password")).toMatchObject({ error: "The current password is wrong." });
  await change(PASSWORD);
  expect([await statusOf(one), await statusOf(other)]).toEqual([200, 401]);
  for (const [name, value] of one.cookies) other.cookies.set(name, value);
  await one.action("signOutAction");
  expect(await statusOf(other)).toBe(401);
});

test("a token has no more than its owner has now, opens no page, and ends when revoked or with its owner", async () => {
  const gus = await team.add("gus", "reviewer");
  expect(await gus.action("createTokenAction", { name: "high", role: "admin" })).toMatchObject({
    code: "forbidden",
  });
  const make = async (name: string) =>
    withToken((await gus.action("createTokenAction", { name, role: "reviewer" })).value);
  const [kept, revoked] = [await make("kept"), await make("revoked")];
  expect((await kept.request("/")).status).toBe(307);
  expect(await kept.action("createTokenAction", { name: "child", role: "viewer" })).toMatchObject({
    code: "unauthenticated",
  });

  const [, id] = /id\\":\\"([\w-]{36})\\",\\"name\\":\\"revoked/.exec(
    await (await gus.request("/account")).text(),
  )!;
  expect(await (await team.add("hal", "reviewer")).action("revokeTokenAction", id)).toMatchObject({
    code: "not-found",
  });
  await gus.action("revokeTokenAction", id);
  expect([await statusOf(kept), await statusOf(revoked)]).toEqual([200, 401]);

  await team.admin.action("setRoleAction", { name: "gus", role: "viewer" });
  expect((await kept.api("POST", "/verdicts", {})).status).toBe(403);
  await team.admin.action("removeAccountAction", "gus");
  expect([await statusOf(kept), await statusOf(gus)]).toEqual([401, 401]);
});

test("the last admin stays one, and nobody signs with another's name or from another site", async () => {
  expect(await team.admin.action("setRoleAction", { name: "ada", role: "viewer" })).toMatchObject({
    code: "conflict",
  });
  expect(await team.admin.action("removeAccountAction", "ada")).toMatchObject({ code: "conflict" });
  const [{ id }] = (await team.admin.api("GET", "/trajectories")).json.items;
  const comment = {
    trajectoryId: id,
    turnIndex: 1,
    requestId: randomUUID(),
    queue: { selection: {}, order: "trajectory" },
    step: { kind: "comment", text: "Hm." },
  };
  expect(await team.admin.action("saveChangeAction", comment, "bo")).toMatchObject({
    code: "unauthenticated",
  });
  for (const address of ["/", "/api/v1/imports?collection=x"])
    expect(
      (
        await team.admin.request(address, {
          method: "POST",
          headers: { origin: "http://other.filmroom.test" },
        })
      ).status,
    ).toBe(403);
  for (const next of ["//other.example", "/\\other.example", "/\t/other.example"])
    expect(
      (await team.admin.request(`/sign-in?next=${encodeURIComponent(next)}`)).headers.get("location"),
    ).toBe("/");
});

test("verdicts from before accounts keep their author, and once there is an account loopback needs one too", async () => {
  const home = folderWith();
  const { url } = await serve(home);
  const stranger = new Visitor(url);
  const [{ id }] = (await stranger.api("GET", "/trajectories?review=pending")).json.items;
  const { verdicts } = (await cliJson(home, "approve", id, "--with-flagged")).json;
  expect((await cliJson(home, "invite", "ana")).json.error.message).toContain(
    "first account must be an admin",
  );

  const ana = await join(url, (await cliJson(home, "invite", "ana", "--role", "admin")).json.link, "ana");
  expect(await statusOf(stranger)).toBe(401);
  const { items } = (await ana.api("GET", "/verdicts?reviewer=ana")).json;
  expect(items).toHaveLength(verdicts);
  expect((await ana.api("DELETE", `/verdicts/${items[0].requestId}`)).json).toEqual({ turns: verdicts });
});
