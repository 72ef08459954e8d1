import { ordinalParameter } from "@/app/_server/page-input";
import { jsonBody, route } from "@/app/_server/route";
import { checkDraft } from "@/lib/checks/check-rewrite";
import { requireNotReadingBlind } from "@/lib/review/queue/queue-view";
import { rewriteTextSchema, turnRefSchema } from "@/lib/trajectory/model/inputs";

export const POST = route(
  "reviewer",
  turnRefSchema.extend({ turnIndex: ordinalParameter }),
  async (turn, request, { name }) => {
    await requireNotReadingBlind(turn, name);
    return Response.json(await checkDraft(turn, await jsonBody(rewriteTextSchema, request)));
  },
);
