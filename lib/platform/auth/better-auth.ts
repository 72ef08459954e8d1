import { prismaAdapter } from "better-auth/adapters/prisma";
import { betterAuth } from "better-auth/minimal";
import { environment } from "../config";
import { db } from "../db/client";
import { log } from "../log";
import { cookieSecret } from "../seal";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "./credentials";

const SESSION_SECONDS = 30 * 24 * 60 * 60;

function createAuth(secret: string) {
  return betterAuth({
    secret,
    // It decides whether cookies are marked Secure.
    baseURL: environment().FILMROOM_URL ?? "http://localhost",
    database: prismaAdapter(db(), { provider: "postgresql" }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: MIN_PASSWORD_LENGTH,
      maxPasswordLength: MAX_PASSWORD_LENGTH,
    },
    user: { additionalFields: { role: { type: "string", input: false } } },
    // A page cannot set a cookie, so it could not renew one.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: { cookiePrefix: "filmroom" },
    telemetry: { enabled: false },
    logger: { level: "error", log: (_, message) => log.error(message) },
  });
}

// One for each database client, since polling has its own.
const made = new WeakMap<object, { secret: string; auth: ReturnType<typeof createAuth> }>();

/** Its routes are not served: Filmroom's own actions make the few calls that it needs. */
export function authApi(): ReturnType<typeof createAuth>["api"] {
  // A restore may bring another secret.
  const secret = cookieSecret();
  const known = made.get(db());
  const auth = known?.secret === secret ? known.auth : createAuth(secret);
  made.set(db(), { secret, auth });
  return auth.api;
}
