"use server";

import { headers } from "next/headers";
import type { z } from "zod";
import { acceptanceSchema, acceptInvitation } from "@/lib/platform/auth/accept-invitation";
import { credentialsSchema, type Credentials } from "@/lib/platform/auth/credentials";
import { signIn } from "@/lib/platform/auth/sessions";
import { actForAnyone } from "../_server/action";
import { passCookies } from "../_server/cookies";

async function enter({ email, password }: Credentials): Promise<void> {
  await passCookies(await signIn({ email, password }, await headers()));
}

export async function signInAction(credentials: Credentials) {
  return actForAnyone(credentialsSchema, credentials, enter);
}

export async function acceptInvitationAction(acceptance: z.input<typeof acceptanceSchema>) {
  return actForAnyone(acceptanceSchema, acceptance, (parsed) =>
    acceptInvitation(parsed).then(() => enter(parsed)),
  );
}
