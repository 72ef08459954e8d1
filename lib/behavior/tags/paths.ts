import path from "node:path/posix";
import picomatch from "picomatch";
import type { Transcript } from "../../trajectory/model/turn";
import { TEMPORARY } from "./file-names";

/** Where benchmarks put the project. SWE-agent and OpenHands name its folder `owner__repo`. */
const USUAL_ROOT =
  /^(?:(?:\/workspace)?\/(?:[\w.-]{1,60}__[\w.-]{1,60}|repo)|\/(?:workspace|testbed|app|project|code))(?=\/|$)/;
const MAX_PATH_LENGTH = 300;

/** The first folder that the agent entered by its full path, unless that is a temporary one of its own. */
export function rootOf({ task, turns }: Transcript): string | undefined {
  for (const { text } of turns.flatMap(({ commands }) => commands)) {
    const folder = /^cd "?((?:\/[\w.@-]+){1,12})/.exec(text)?.[1];
    if (folder && (!TEMPORARY.test(folder) || (/^\/tmp\/./.test(folder) && task.includes(folder))))
      return USUAL_ROOT.test(folder) ? undefined : folder;
  }
  return undefined;
}

/** Makes a path inside the project relative to its root, so that every spelling of a file's path gives the same result. */
export function resolvePath(name: string, cwd: string, root: string | undefined): string {
  if (name === "") return "";
  const joined = path.join(
    /^[/~]/.test(name) || TEMPORARY.test(name) ? "" : cwd,
    name.slice(0, MAX_PATH_LENGTH),
  );
  const full = joined.slice(0, MAX_PATH_LENGTH).replace(/(?<=.)\/$/, "");
  const prefix = root && `${full}/`.startsWith(`${root}/`) ? root : USUAL_ROOT.exec(full)?.[0];
  return prefix ? full.slice(prefix.length + 1) || "." : full;
}

/** A glob with no slash is matched against the file's name, in any folder. */
export function matcher(globs: string[]): (file: string) => boolean {
  const tests = globs.map((glob) => {
    const matches = picomatch(glob, { dot: true, noextglob: true, nonegate: true });
    return (file: string) => matches(glob.includes("/") ? file : path.basename(file));
  });
  return (file) => tests.some((matches) => matches(file));
}
