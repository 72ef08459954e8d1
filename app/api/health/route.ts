import { polled, routeForAnyone } from "@/app/_server/route";
import { db } from "@/lib/platform/db/client";

export const GET = polled(
  routeForAnyone(async () => {
    const ok = await db().$queryRaw`SELECT 1`.then(
      () => true,
      () => false,
    );
    return Response.json({ ok }, { status: ok ? 200 : 503 });
  }),
);
