import { readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { route } from "@/app/_server/route";

export const GET = route("admin", z.object({}), async () => {
  // The build copies it beside the server, which runs in its own folder.
  const script = await readFile(path.join(process.cwd(), "trainer/play.py"), "utf8");
  return new Response(script, {
    headers: { "content-type": "text/x-python", "content-disposition": 'attachment; filename="play.py"' },
  });
});
