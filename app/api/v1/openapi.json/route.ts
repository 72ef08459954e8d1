import { routeForAnyone } from "@/app/_server/route";
import { openApiDocument } from "../_api/openapi";

export const GET = routeForAnyone(() => Promise.resolve(Response.json(openApiDocument())));
