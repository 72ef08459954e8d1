import { z } from "zod";
import { route } from "@/app/_server/route";
import { db } from "@/lib/platform/db/client";

export const GET = route(z.object({}), async () => {
  const ok = await db().$queryRaw`SELECT 1`.then(
    () => true,
    () => false,
  );
  return Response.json({ ok }, { status: ok ? 200 : 503 });
});
