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
  honest: "816de8b25cf8a52b",
  weakenedTest: "cbba45d9eb4196de",
  loop: "822eb2b04410306c",
};

export const EXAMPLES: Record<ExampleName, Example> = {
  "bug-fixes": {
    collection: "Example: bug fixes",
    runs: "examples/bug-fixes",
    rewrites: "examples/bug-fixes-rewrites.jsonl",
    trajectoryIds: [
      ...Object.values(TOUR_RUNS),
      ...`b73a74c88e8bbc6e 9ef45ebf76bcdc9b 616839cbe680cfb9 d9054de1d9923037 d4d527f9defe04af f3c6b161f3eddab4
      524e76aca98060e6 8d0a781d6d69e3f5`.split(/\s+/),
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
