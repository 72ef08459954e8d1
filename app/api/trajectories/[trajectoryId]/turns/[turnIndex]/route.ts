import { ordinalParameter } from "@/app/_server/page-input";
import { route } from "@/app/_server/route";
import { loadTurnView } from "@/lib/review/turn-view";
import { turnRefSchema } from "@/lib/trajectory/inputs";

export const GET = route(turnRefSchema.extend({ turnIndex: ordinalParameter }), async (turn) =>
  Response.json(await loadTurnView(turn)),
);
