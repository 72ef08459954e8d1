"use server";

import { z } from "zod";
import { profileSchema } from "@/lib/behavior/profile";
import type { Coefficients } from "@/lib/behavior/quality";
import { startRescore, withCoefficients, withoutProfile, withProfile } from "@/lib/behavior/rescore-request";
import { coefficientsSchema } from "@/lib/behavior/settings";
import { describeError } from "@/lib/platform/errors";
import { act } from "../_server/action";

const profileTextSchema = z
  .string()
  .transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch (error) {
      context.addIssue(`This is not valid JSON: ${describeError(error)}`);
    }
  })
  .pipe(profileSchema);

export async function saveCoefficientsAction(coefficients: Coefficients) {
  return act(coefficientsSchema, coefficients, (parsed) => startRescore("worker", withCoefficients(parsed)));
}

export async function saveProfileAction(text: string) {
  return act(profileTextSchema, text, (profile) => startRescore("worker", withProfile(profile)));
}

export async function removeProfileAction(name: string) {
  return act(z.string(), name, (parsed) => startRescore("worker", withoutProfile(parsed)));
}

export async function rescoreAction() {
  return act(z.undefined(), undefined, () => startRescore("worker"));
}
