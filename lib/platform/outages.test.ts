import { expect, test } from "vitest";
import { toUserError } from "./outages";

const fromPrisma = (code, message) => new Error(`Database error. Code: \`${code}\`. Message: \`${message}\``);

test.for([
  Object.assign(new Error("write failed"), { code: "ENOSPC" }),
  fromPrisma("53100", 'could not extend file "base/5/16384": wrote only 4096 of 8192 bytes at block 7'),
  fromPrisma("XX000", "could not write init file"),
  new Error("The import failed.", { cause: new Error("could not write init file") }),
])("%s is a full disk", (error) => {
  expect(toUserError(error)?.message).toContain("The disk is full.");
});

test("another internal error of the database is a bug", () => {
  expect(toUserError(fromPrisma("XX000", "cache lookup failed for type 0"))).toBeNull();
});
