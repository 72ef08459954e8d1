"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { profileSchema } from "@/lib/behavior/profile";
import type { Coefficients } from "@/lib/behavior/quality";
import { startRescore, withCoefficients, withoutProfile, withProfile } from "@/lib/behavior/rescore-request";
import { coefficientsSchema } from "@/lib/behavior/settings";
import { describeError } from "@/lib/platform/errors";
import { testModel } from "@/lib/platform/llm/connect-model";
import { modelChoiceSchema, PROVIDERS, type Provider } from "@/lib/platform/llm/model";
import { forgetProvider, providerSettingsSchema, saveProvider } from "@/lib/platform/llm/providers";
import { RayClient } from "@/lib/training/ray/client";
import { clusterSchema, forgetCluster, requireCluster, saveCluster } from "@/lib/training/ray/cluster";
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

export async function saveProviderAction(settings: z.input<typeof providerSettingsSchema>) {
  return act("admin", providerSettingsSchema, settings, (parsed) =>
    saveProvider(parsed).then(() => refresh()),
  );
}

export async function forgetProviderAction(provider: Provider) {
  return act("admin", z.enum(PROVIDERS), provider, (parsed) => forgetProvider(parsed).then(() => refresh()));
}

export async function testProviderAction(choice: { provider: Provider; model: string }) {
  return act("admin", modelChoiceSchema.omit({ baseUrl: true }), choice, testModel);
}

/** Gives the version of Ray that answered. */
export async function saveClusterAction(cluster: z.input<typeof clusterSchema>) {
  return act("admin", clusterSchema, cluster, async (parsed) => {
    await saveCluster(parsed);
    refresh();
    return new RayClient(await requireCluster()).version();
  });
}

export async function forgetClusterAction() {
  return act("admin", z.undefined(), undefined, () => forgetCluster().then(() => refresh()));
}

export async function saveCoefficientsAction(coefficients: Coefficients) {
  return act("admin", coefficientsSchema, coefficients, (parsed) =>
    startRescore("worker", withCoefficients(parsed)),
  );
}

export async function saveProfileAction(text: string) {
  return act("admin", profileTextSchema, text, (profile) => startRescore("worker", withProfile(profile)));
}

export async function removeProfileAction(name: string) {
  return act("admin", z.string(), name, (parsed) => startRescore("worker", withoutProfile(parsed)));
}

export async function rescoreAction() {
  return act("admin", z.undefined(), undefined, () => startRescore("worker"));
}
