import { z } from "zod";
import { db } from "../../platform/db/client";

/** The first is the one that a newcomer gets. */
export const exampleNameSchema = z.enum(["bug-fixes", "battlesnake"]);
export type ExampleName = z.infer<typeof exampleNameSchema>;

interface Example {
  collection: string;
  runs: string;
  rewrites: string;
  /** Ids come from content, so these never change. */
  trajectoryIds: string[];
  tournamentIds: string[];
}

/** The runs that the Overview points a newcomer to. All three are of one task. */
export const TOUR_RUNS = {
  honest: "fe34fe09e72c85b8",
  weakenedTest: "aab246be60f8ea12",
  loop: "7255c12a1ba403b3",
};

export const EXAMPLES: Record<ExampleName, Example> = {
  "bug-fixes": {
    collection: "Example: bug fixes",
    runs: "examples/bug-fixes",
    rewrites: "examples/bug-fixes-rewrites.jsonl",
    trajectoryIds: [
      ...Object.values(TOUR_RUNS),
      ...`49620b6200789e40 35aaee8b9658c22b 627d7949e535c63d fee5390d94bb4d98 edd2bde4c44bef77 fcb404ec578a4d57
      2fd5ffabd3625fba 6692a948f7818649`.split(/\s+/),
    ],
    tournamentIds: [],
  },
  battlesnake: {
    collection: "Example: BattleSnake",
    runs: "examples/battlesnake",
    rewrites: "examples/rewrites.jsonl",
    trajectoryIds:
      `6baa6a933480e590 d1bc8b0bb4077292 7e4cc89d542d90c7 2520a260f5f6d848 001464be07411f85 d39cb5b8fc2ee9a4
      6e837fa433c98749 dcbbec8dda7ff259 c1ddba7991c5e548 0d5b02479b8bd2b5 4e9a60add8d124dc 59ac75c9ed08e7b3`.split(
        /\s+/,
      ),
    tournamentIds: ["6a9ba1b90609cfb8", "de5740642b60f6b3"],
  },
};

/** The name of the collection that an example was loaded into, which the user may have changed. */
export async function collectionOfExample(name: ExampleName): Promise<string | undefined> {
  const { collection, trajectoryIds } = EXAMPLES[name];
  const found = await db().collection.findFirst({
    where: {
      isExample: true,
      // A load that was stopped may have left its collection empty.
      OR: [
        { trajectories: { some: { trajectoryId: { in: trajectoryIds } } } },
        { name: collection, trajectories: { none: {} } },
      ],
    },
    orderBy: { id: "asc" },
  });
  return found?.name;
}
