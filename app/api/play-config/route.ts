import { route } from "@/app/_server/route";
import { codeClashConfig } from "@/lib/results/play/config";
import { playSchema } from "@/lib/results/play/request";

export const GET = route("admin", playSchema, async (request) =>
  Response.json(await codeClashConfig(request)),
);
