import { z } from "zod";
import { polled, route } from "@/app/_server/route";
import { loadShellStatus } from "@/lib/workflows/shell-status";

export const GET = polled(
  route("viewer", z.object({}), async (_input, _request, person) =>
    Response.json({ ...(await loadShellStatus()), person }),
  ),
);
