import { cookies } from "next/headers";
import { z } from "zod";
import { reviewerName } from "@/lib/platform/config";

const COOKIE = "filmroom-reviewer";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

export const reviewerNameSchema = z
  .string()
  .trim()
  .min(1, "Give a name.")
  .max(60, "A name can have at most 60 characters.");

/** With no logins, it is the name that this browser gave, or else the one that the CLI uses. */
export async function currentReviewer(): Promise<string> {
  return reviewerNameSchema.safeParse((await cookies()).get(COOKIE)?.value).data ?? reviewerName();
}

export async function rememberReviewer(name: string): Promise<void> {
  (await cookies()).set(COOKIE, name, { httpOnly: true, sameSite: "strict", maxAge: YEAR_SECONDS });
}
