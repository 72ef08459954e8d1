import { expect, test, vi } from "vitest";
import { db } from "../db/client";
import { endpointOf, listProviders, saveProvider } from "./providers";

// No call is made here, so these addresses are only names.
const [HERE, THERE] = ["http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"];
const keyFor = async (baseUrl?: string, options?: { ownShell: boolean }) =>
  (await endpointOf({ provider: "openai", model: "m", baseUrl }, options)).key;

test("a stored key is sealed, never listed, and goes only to its own address", async () => {
  await saveProvider({ provider: "openai", baseUrl: HERE, key: "stored-key" });
  await saveProvider({ provider: "openai", baseUrl: HERE });
  expect(JSON.stringify([await db().setting.findMany(), await listProviders()])).not.toContain("stored-key");
  expect([await keyFor(), await keyFor(THERE), await keyFor(THERE, { ownShell: true })]).toEqual([
    "stored-key",
    undefined,
    undefined,
  ]);
  await saveProvider({ provider: "openai", baseUrl: THERE });
  expect(await keyFor()).toBeUndefined();
});

test("the environment's key goes to its own address, or to one typed in the same shell", async () => {
  await expect(keyFor()).rejects.toThrow(/set OPENAI_API_KEY/);
  vi.stubEnv("OPENAI_API_KEY", "shell-key");
  vi.stubEnv("OPENAI_BASE_URL", HERE);
  expect([await keyFor(), await keyFor(THERE), await keyFor(THERE, { ownShell: true })]).toEqual([
    "shell-key",
    undefined,
    "shell-key",
  ]);
});
