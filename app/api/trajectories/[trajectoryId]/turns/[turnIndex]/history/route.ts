import { ordinalParameter } from "@/app/_server/page-input";
import { route } from "@/app/_server/route";
import { loadHistory } from "@/lib/review/history";
import { requireNotReadingBlind } from "@/lib/review/queue/queue-view";
import { turnRefSchema } from "@/lib/trajectory/model/inputs";

export const GET = route(
  "viewer",
  turnRefSchema.extend({ turnIndex: ordinalParameter }),
  async (turn, _, { name }) => {
    await requireNotReadingBlind(turn, name);
    return Response.json(await loadHistory(turn));
  },
);
