import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { cookies } from "next/headers";

const NAME_COOKIE = "filmroom-reviewer";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

export async function givenName(): Promise<string | undefined> {
  return (await cookies()).get(NAME_COOKIE)?.value;
}

export async function rememberName(name: string): Promise<void> {
  (await cookies()).set(NAME_COOKIE, name, { httpOnly: true, sameSite: "strict", maxAge: YEAR_SECONDS });
}

/** Gives the browser the cookies that better-auth answered with. */
export async function passCookies({ headers }: { headers: Headers }): Promise<void> {
  const jar = await cookies();
  for (const [name, cookie] of parseSetCookieHeader(headers.get("set-cookie") ?? ""))
    jar.set(name, cookie.value, toCookieOptions(cookie));
}
