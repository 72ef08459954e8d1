import { expect, test } from "vitest";
import { profileFor, profileSchema } from "./profile";

const byFormat = profileSchema.parse({ name: "by-format", formats: ["codex"] });
const byArena = profileSchema.parse({ name: "by-arena", arenas: ["CoreWar"] });

test.each([
  [{ arena: "battlesnake" }, "battlesnake"],
  [{ task: "Improve this BattleSnake bot." }, "battlesnake"],
  [{ arena: "RobotRumble", task: "Unlike BattleSnake…" }, "generic"],
  [{}, "generic"],
  [{ arena: "BattleSnake", format: "codex" }, "by-format"],
  [{ arena: "COREWAR", format: "codex" }, "by-arena"],
])("%j gets %s", (source, name) => {
  expect(profileFor([byFormat, byArena], { arena: null, format: "atif", task: "", ...source }).name).toBe(
    name,
  );
});

test("a user's profile replaces the built-in one of its name", () => {
  const own = profileSchema.parse({ name: "generic", checks: ["vale"] });
  expect(profileFor([own], { arena: null, format: "atif", task: "" })).toBe(own);
});

test.each([
  { colour: "red" },
  { name: "" },
  { product: ["(a+)+"] },
  { scratch: ["*a*a*a*a*b"] },
  { checks: Array(101).fill("x") },
])("a profile with a bad field is refused, case %#", (fields) =>
  expect(profileSchema.safeParse({ name: "mine", ...fields }).success).toBe(false),
);
