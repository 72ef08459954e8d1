import { describe, expect, test } from "vitest";
import { maskSecrets } from "../../platform/secrets/masker";
import { titlesOf, type TitleClues } from "./title";

function titles(task: string, clues: Partial<TitleClues> = {}, givenTask: string | null = null) {
  const origin = { name: "output", path: "runs/output.jsonl", document: {}, secrets: [], ...clues };
  return titlesOf({ task, turns: [] }, givenTask, origin);
}

describe("a run's title", () => {
  test("is its benchmark's id, unless that is a hash", () => {
    expect(titles("Fix it.", {}, "django__django-11163")).toEqual({
      title: "django__django-11163",
      headline: "Fix it.",
    });
    expect(titles("Fix it.", {}, "a__b.acb0f10f.pr_8316").title).toBe("a__b.acb0f10f.pr_8316");
    expect(titles("Fix it.", {}, "et-6723c42c").title).toBe("Fix it.");
  });

  test.each(["output, line 7", "sample 15", "12", "repo 019fc8be-3658", "NORMALIZED_SESSION_ID"])(
    "is not the name %s",
    (name) => expect(titles("Fix it.", { name }).title).toBe("Fix it."),
  );

  test.each(["ProntoQA_1", "red, round 2"])("is the name %s", (name) =>
    expect(titles("Fix it.", { name }).title).toBe(name),
  );

  test.each([
    ["<issue_description>\nCrash on **empty** `input`\nMore.\n</issue_description>", "Crash on empty input"],
    ["# Task\r\n\r\n---\r\nSort the list.", "Sort the list."],
    ["Find the flag.\n\nTask: crackme.py", "crackme.py"],
    ["/mode\n\nport the selector", "port the selector"],
    ["# Crash", "Crash"],
    [`Build a cruise control for a car. ${"It is long. ".repeat(20)}`, "Build a cruise control for a car."],
    ["word ".repeat(50), `${"word ".repeat(19).trim()}…`],
    ["", "output"],
  ])("comes from the task %j", (task, title) => expect(titles(task).title).toBe(title));

  test("is a session's own, but not another session's summary", () => {
    const other = { type: "summary", summary: "Elsewhere", leafUuid: "x" };
    const log = [other, { type: "user", uuid: "u" }];
    const own = [...log, { type: "summary", summary: "Own summary", leafUuid: "u" }, other];
    const title = (document: unknown) => titles("Fix it.", { document }).title;
    expect(title(log)).toBe("Fix it.");
    expect(title(own)).toBe("Own summary");
    expect(title([{ type: "custom-title", customTitle: "Renamed" }, ...own])).toBe("Renamed");
    expect(title({ info: { id: "ses_1", title: "Tidy the parser" } })).toBe("Tidy the parser");
  });

  test("holds no part of a secret, even where it is cut", () => {
    const key = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
    expect(maskSecrets(key)).not.toBe(key);
    expect(JSON.stringify(titles(`${"x".repeat(40)}${"/y".repeat(22)}=${key} and more`))).not.toContain(
      "aB3d",
    );
    const secrets = [{ kind: "password", value: "tr0ub4dor-horse-91" }];
    expect(titles("Log in with tr0ub4dor-horse-91", { secrets }).title).not.toContain("tr0ub4dor");
  });
});
