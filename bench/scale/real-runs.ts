import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { mapStrings } from "../../lib/platform/text/map-strings";

const runSchema = z.looseObject({ instance_id: z.string(), messages: z.array(z.unknown()) });

const NAME = /\b[a-z]+(?:_[a-z]+)+\b/g;

/**
 * Gives any number of runs from the mini-swe-agent runs in a folder. Each copy is of another task, and a quarter of its
 * snake_case names are its own, so that copies are no duplicates and the vocabulary grows with them.
 */
export async function realRuns(folder: string): Promise<(number: number) => unknown> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".traj.json"));
  if (names.length === 0) throw new Error(`There is no .traj.json file in ${folder}.`);
  const runs = await Promise.all(
    names
      .sort()
      .map(async (name) => runSchema.parse(JSON.parse(await readFile(path.join(folder, name), "utf8")))),
  );
  return (number) => {
    const [run, copy] = [runs[number % runs.length], Math.floor(number / runs.length)];
    const rename = (name: string): string => {
      const ending = hash("sha1", `${copy} ${name}`).slice(0, 3);
      return ending < "4" ? name + ending : name;
    };
    // Texts with no space are roles, ids and the like.
    const vary = (text: string): string =>
      text.includes(" ") ? text.replace(NAME, rename).replace("<pr_description>", `$&\nCopy ${copy}.`) : text;
    return { ...run, instance_id: `${run?.instance_id}0${copy}`, messages: mapStrings(run?.messages, vary) };
  };
}
