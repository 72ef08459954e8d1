import { z } from "zod";
import { jsonBody, route } from "@/app/_server/route";
import { previewSpotCheck, proposalSchema } from "@/lib/review/spot-checks/start-spot-check";

export const POST = route("reviewer", z.object({}), async (_, request) =>
  Response.json(await previewSpotCheck(await jsonBody(proposalSchema, request))),
);
