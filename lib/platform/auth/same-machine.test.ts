import { expect, test } from "vitest";
import { isFromThisMachine } from "./same-machine";

test.each([
  [{ host: "127.0.0.1:3456" }, true],
  [{ host: "localhost:3456", origin: "http://localhost:3456" }, true],
  [{ host: "[::1]:3456" }, true],
  [{ host: "rebound.example:3456" }, false],
  [{ host: "127.0.0.1.example" }, false],
  [{ host: "127.0.0.1:3456", origin: "https://site.example" }, false],
  [{ host: "127.0.0.1:3456", origin: "http://127.0.0.1:8000" }, false],
  [{ host: "127.0.0.1:3456", origin: "null" }, false],
])("%o is from this machine: %s", (headers, expected) => {
  expect(isFromThisMachine(new Headers(headers))).toBe(expected);
});
