import { z } from "zod";
import { download } from "@/app/_server/download";
import { orderFrom, selectionFrom } from "@/app/_server/page-input";
import { route } from "@/app/_server/route";
import { trajectoriesCsv } from "@/lib/trajectory/trajectories-csv";

export const GET = route("viewer", z.record(z.string(), z.string()), async (parameters, request) => {
  const query = { ...parameters, ids: parameters.ids && new URL(request.url).searchParams.getAll("ids") };
  const content = await trajectoriesCsv(selectionFrom(query), orderFrom(query));
  return download(request, { name: "trajectories.csv", content }, "text/csv; charset=utf-8");
});
