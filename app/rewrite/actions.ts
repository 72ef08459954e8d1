"use server";

import type { z } from "zod";
import { modelChoiceSchema } from "@/lib/platform/llm/model";
import { providerSetup } from "@/lib/platform/llm/providers";
import { rewriteRequestSchema } from "@/lib/rewrite/rewrite-request";
import { startRewrite } from "@/lib/rewrite/start-rewrite";
import { act } from "../_server/action";

const requestSchema = rewriteRequestSchema.extend({
  model: modelChoiceSchema.omit({ sendKey: true }).nullable(),
});

export async function startRewriteAction(request: z.input<typeof requestSchema>) {
  return act(requestSchema, request, ({ model, ...rest }) => {
    // A key goes only to the address that it was set up with, never to one typed into the page.
    const sendKey =
      model !== null && [undefined, providerSetup(model.provider).baseUrl].includes(model.baseUrl);
    return startRewrite({ ...rest, model: model && { ...model, sendKey } }, "worker");
  });
}
