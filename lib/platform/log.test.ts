import { afterEach, expect, test, vi } from "vitest";
import { keepOutOfLogs, log } from "./log";

afterEach(() => void vi.restoreAllMocks());

test.each([
  ["a key from the environment", "key sk-from-shell was refused", "sk-from-shell"],
  ["a stored key", 'key sto"red-key was refused', "red-key"],
  ["a database's password", "no route to postgresql://me:p@ss1@db/filmroom", "ss1"],
  ["a token or link", `GET /join/filmroom_${"a".repeat(43)}`, "aaaa"],
  ["a header", "Authorization: Bearer opaque", "opaque"],
])("a line is JSON, and leaves out %s", (_, message, secret) => {
  vi.stubEnv("OPENAI_API_KEY", "sk-from-shell");
  keepOutOfLogs('sto"red-key');
  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  log.error({ err: Object.assign(new Error(message), { request: "unlisted" }) }, "It failed");
  const line = written.mock.calls[0][0] as string;
  expect(JSON.parse(line)).toMatchObject({
    level: "error",
    msg: "It failed",
    err: { message: expect.stringContaining("[secret]") },
  });
  expect(line).not.toMatch(new RegExp(`${secret}|unlisted`));
});
