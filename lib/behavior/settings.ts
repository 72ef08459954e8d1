import { z } from "zod";
import { db, type Db } from "../platform/db/client";
import { hashOf, idFrom } from "../platform/hash";
import { profileSchema } from "./profile";
import { DEFAULT_COEFFICIENTS, type Coefficients } from "./quality";

const KEY = "scoring";

/** Raise it when the analysis changes, so that stored trajectories count as due for re-scoring. */
export const ANALYSIS_VERSION = 6;

const names = Object.keys(DEFAULT_COEFFICIENTS) as (keyof Coefficients)[];

export const coefficientsSchema = z
  .record(z.enum(names), z.number().min(0).max(100))
  .refine(
    ({ leastWeight, mostWeight }) => leastWeight > 0 && leastWeight <= mostWeight,
    "The least weight must be above 0, and no more than the most.",
  );

const scoringSchema = z.object({ coefficients: coefficientsSchema, profiles: z.array(profileSchema) });
export type Scoring = z.infer<typeof scoringSchema>;

export async function loadScoring(tx: Db = db()): Promise<Scoring> {
  const stored = await tx.setting.findUnique({ where: { key: KEY } });
  return scoringSchema.parse(stored?.value ?? { coefficients: DEFAULT_COEFFICIENTS, profiles: [] });
}

/** Call it inside a transaction. */
export async function changeScoring(tx: Db, change: (scoring: Scoring) => Scoring): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${KEY}))`;
  const value = change(await loadScoring(tx));
  await tx.setting.upsert({ where: { key: KEY }, create: { key: KEY, value }, update: { value } });
}

/** Stored with each score, to tell which were made under other settings. */
export function scoringStamp({ coefficients, profiles }: Scoring): string {
  return idFrom(hashOf([ANALYSIS_VERSION, names.map((name) => coefficients[name]), profiles]));
}
