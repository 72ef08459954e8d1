import { z } from "zod";
import { ordinalParameter } from "@/app/_server/page-input";
import { route } from "@/app/_server/route";
import { loadWholeText, textAddressSchema } from "@/lib/review/whole-text";

const inputSchema = textAddressSchema.extend({
  turnIndex: ordinalParameter,
  message: z.coerce.number().int().min(0).default(0),
});

export const GET = route("viewer", inputSchema, async (address) =>
  Response.json(await loadWholeText(address)),
);
