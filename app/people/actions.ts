"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { listAccounts, removeAccount, setRole } from "@/lib/platform/auth/accounts";
import { invite, inviteeSchema, withdrawInvitation } from "@/lib/platform/auth/invitations";
import { personNameSchema } from "@/lib/platform/auth/roles";
import { FilmroomError } from "@/lib/platform/errors";
import { act } from "../_server/action";

const invitingSchema = inviteeSchema.extend({ isReset: z.boolean().default(false) });

export async function inviteAction(request: { name: string; role: string; isReset?: boolean }) {
  return act("admin", invitingSchema, request, async ({ isReset, ...invitee }, admin) => {
    // A link for a second Ana would hand her the first one's account.
    if (!isReset && (await listAccounts()).some(({ name }) => name === invitee.name))
      throw new FilmroomError("conflict", `${invitee.name} has an account already. Choose another name.`);
    const path = await invite(invitee, admin.name);
    refresh();
    return path;
  });
}

export async function withdrawInvitationAction(name: string) {
  return act("admin", personNameSchema, name, (parsed) => withdrawInvitation(parsed).then(() => refresh()));
}

export async function setRoleAction(request: { name: string; role: string }) {
  return act("admin", inviteeSchema, request, (parsed) => setRole(parsed).then(() => refresh()));
}

export async function removeAccountAction(name: string) {
  return act("admin", personNameSchema, name, (parsed) => removeAccount(parsed).then(() => refresh()));
}
