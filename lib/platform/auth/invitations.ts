import { z } from "zod";
import { db, type Db } from "../db/client";
import { FilmroomError } from "../errors";
import { hashOf } from "../hash";
import { log } from "../log";
import { hasAccounts, lockAccounts } from "./accounts";
import { personNameSchema, ROLES, type Role } from "./roles";
import { newSecret } from "./secrets";

const LIFE_MS = 7 * 24 * 60 * 60 * 1000;

export const inviteeSchema = z.object({ name: personNameSchema, role: z.enum(ROLES) });

export interface Invitation {
  /** Null for the first admin. */
  name: string | null;
  role: Role;
  expiresAt: string;
}

/** Gives the link's path, which replaces any earlier one. For a name that has an account, it sets a new password. */
export async function invite(
  { name, role }: { name: string | null; role: Role },
  issuer?: string,
): Promise<string> {
  if (role !== "admin" && !(await hasAccounts()))
    throw new FilmroomError("conflict", "The first account must be an admin's. Add --role admin.");
  const { secret, hash } = newSecret();
  await db().$transaction(async (tx) => {
    await lockAccounts(tx);
    await requireDistinct(tx, name);
    await tx.invitation.deleteMany({ where: { name } });
    await tx.invitation.create({
      data: { hash, name, role, issuer, expiresAt: new Date(Date.now() + LIFE_MS) },
    });
  });
  log.info({ name, role, issuer }, "A link was made");
  return `/join/${secret}`;
}

/** Names never change, so `ana` beside `Ana` would stay confusing for good. */
async function requireDistinct(tx: Db, name: string | null): Promise<void> {
  const [alike] = await tx.$queryRaw<
    { name: string }[]
  >`SELECT name FROM "User" WHERE lower(name) = lower(${name}) AND name <> ${name}`;
  if (alike)
    throw new FilmroomError("conflict", `${alike.name} has an account already. Choose another name.`);
}

export async function withdrawInvitation(name: string): Promise<void> {
  await db().invitation.deleteMany({ where: { name } });
}

export const listInvitations = (): Promise<Invitation[]> => openInvitations({});

export async function findInvitation(secret: string): Promise<Invitation | undefined> {
  return (await openInvitations({ hash: hashOf(secret) }))[0];
}

async function openInvitations(where: { hash?: string }): Promise<Invitation[]> {
  const rows = await db().invitation.findMany({
    where: { ...where, expiresAt: { gt: new Date() } },
    orderBy: { name: "asc" },
  });
  return rows.map(({ name, role, expiresAt }) => ({ name, role, expiresAt: expiresAt.toISOString() }));
}
