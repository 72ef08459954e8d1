import { rmSync } from "node:fs";
import { startServe } from "./cli";
import { scratchFolder } from "./scratch";
import { firstLinkIn, join } from "./visitor";

/** A shared server with the example, and its first admin, ada, signed in. */
export async function startTeam(env: Record<string, string> = {}) {
  const home = scratchFolder();
  const { url, output, stop } = await startServe(home, { FILMROOM_URL: "http://filmroom.test", ...env });
  const admin = await join(url, firstLinkIn(output.stdout), "ada");
  const add = async (name: string, role: string) =>
    join(url, (await admin.action("inviteAction", { name, role })).value, name);
  const close = () => stop().then(() => rmSync(home, { recursive: true, force: true }));
  return { url, home, output, admin, add, close };
}
