"use server";

import { refresh } from "next/cache";
import { headers } from "next/headers";
import { z } from "zod";
import { passwordChangeSchema, type PasswordChange } from "@/lib/platform/auth/credentials";
import { changePassword, signOut } from "@/lib/platform/auth/sessions";
import { createToken, newTokenSchema, revokeToken } from "@/lib/platform/auth/tokens";
import { act } from "../_server/action";
import { passCookies } from "../_server/cookies";

export async function signOutAction() {
  return act("viewer", z.undefined(), undefined, async () => passCookies(await signOut(await headers())));
}

export async function changePasswordAction(change: PasswordChange) {
  return act("viewer", passwordChangeSchema, change, async (parsed) =>
    passCookies(await changePassword(parsed, await headers())),
  );
}

export async function createTokenAction(token: Record<"name" | "role", string>) {
  return act("viewer", newTokenSchema, token, async (parsed, person) => {
    const secret = await createToken(parsed, person);
    refresh();
    return secret;
  });
}

export async function revokeTokenAction(id: string) {
  return act("viewer", z.uuid(), id, (parsed, person) => revokeToken(parsed, person).then(() => refresh()));
}
