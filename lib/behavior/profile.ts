import { z } from "zod";

const word = z.string().trim().min(1).max(200);
const words = z.array(word).max(100).default([]);

/** Globs become regular expressions, whose cost grows with each wildcard, and brackets would let one be written. */
const glob = word
  .refine((text) => !/[()[\]|\\]/.test(text), "Use only *, **, ? and {a,b} in a glob.")
  .refine((text) => (text.match(/\*+/g) ?? []).length <= 4, "Use at most four * or ** in a glob.");
const globs = z.array(glob).max(100).default([]);

export const profileSchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9_-]{0,39}$/i, "Use up to 40 letters, digits, - and _."),
  arenas: words,
  formats: words,
  /** Files that are the product, whatever their names suggest, unless `scratch` lists them too. */
  product: globs,
  /** Files that are scratch, besides notes, tests, backups and throw-away scripts. */
  scratch: globs,
  /** Further commands that check the product: how they begin, with `*` for any text. */
  checks: words,
  main: z
    .strictObject({
      file: word,
      /** Pieces of text that the start-up block holds. */
      startup: words,
      functions: words,
      /** Functions that not every starter has, so they can be lost only once the run has shown them. */
      functionsIfSeen: words,
    })
    .optional(),
});
export type Profile = z.infer<typeof profileSchema>;

const battlesnake = profileSchema.parse({
  name: "battlesnake",
  arenas: ["BattleSnake"],
  product: ["main.py", "server.py"],
  scratch: [
    "**/{tools,scripts,analysis}/**",
    "*{analy,simulat,benchmark,opponent}*",
    "{old,new,prev}_*",
    "main_*.py",
  ],
  checks: ["battlesnake play"],
  main: {
    file: "main.py",
    startup: ["__main__", "run_server("],
    functions: ["info", "move"],
    functionsIfSeen: ["start", "end"],
  },
});

const generic = profileSchema.parse({ name: "generic" });

export const BUILT_IN_PROFILES: Profile[] = [battlesnake, generic];

interface Source {
  arena: string | null;
  format: string;
  task: string;
}

const lists = (names: string[], name: string | null): boolean =>
  names.some((one) => one.toLowerCase() === name?.toLowerCase());

/** An arena says more than a format, so it is tried first. A user's profile replaces a built-in one of its name. */
export function profileFor(userProfiles: Profile[], { arena, format, task }: Source): Profile {
  const played = arena ?? (/\bbattle ?snake\b/i.test(task.slice(0, 4000)) ? "BattleSnake" : null);
  const builtIn = lists(battlesnake.arenas, played) ? battlesnake : generic;
  return (
    userProfiles.find(({ arenas }) => lists(arenas, played)) ??
    userProfiles.find(({ formats }) => lists(formats, format)) ??
    userProfiles.find(({ name }) => name.toLowerCase() === builtIn.name) ??
    builtIn
  );
}
