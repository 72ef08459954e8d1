// A collection that is made from others has one or more parts. Each has rules, and a funnel that says what they did.
import { z } from "zod";
import { formatCount } from "../../platform/text/plural";
import { collectionNameSchema, ordinalSchema } from "../../trajectory/model/inputs";
import { queryOf, selectionSchema } from "../../trajectory/selection/selection";

export const rulesSchema = z.object({
  selection: selectionSchema.default({}),
  from: z
    .string()
    .min(1)
    .max(20_000)
    .optional()
    .describe("What the funnel calls the trajectories that it starts from"),
  perTask: ordinalSchema.optional().describe("At most this many trajectories of one task"),
  perRepository: ordinalSchema.optional().describe("At most this many of one repository"),
  max: ordinalSchema.optional().describe("At most this many in all"),
  seed: z.int32().default(0).describe("Decides which trajectories the caps keep"),
});
export type Rules = z.output<typeof rulesSchema>;

export const collectionRequestSchema = rulesSchema.extend({
  name: collectionNameSchema,
  add: z.boolean().default(false).describe("Mix in a further part, and leave the earlier ones as they are"),
  recommended: z.boolean().default(false).describe("Add the recommended rules to these"),
});
export type CollectionRequest = z.output<typeof collectionRequestSchema>;
export type CollectionRequestInput = z.input<typeof collectionRequestSchema>;

export const previewRequestSchema = collectionRequestSchema.partial({ name: true });
export type PreviewRequest = z.output<typeof previewRequestSchema>;

/** docs/curating.md repeats them, with the reasons. */
export const RECOMMENDED = {
  where: "outcome:resolved -risk:edited-tests,looked-up-fix -risk:loop,unfinished,empty-patch",
  perTask: 3,
};

/** A cap for each task that is already set stays. */
export function withRecommended<Given extends Pick<Rules, "selection" | "perTask">>(rules: Given): Given {
  const { selection, perTask = RECOMMENDED.perTask } = rules;
  const typed = queryOf(selection).split(" ");
  const missing = RECOMMENDED.where.split(" ").filter((term) => !typed.includes(term));
  const where = [selection.where, ...missing].filter(Boolean).join(" ");
  return { ...rules, selection: { ...selection, where }, perTask };
}

const DROP_KINDS = [
  "term",
  "duplicate",
  "excluded",
  "held-out",
  "earlier-part",
  "per-task",
  "per-repository",
  "max",
] as const;
export type DropKind = (typeof DROP_KINDS)[number];

const countedSchema = z.object({
  count: z.int(),
  step: z.int().optional().describe("The query step:N selects the trajectories that were counted"),
});
export type Counted = z.infer<typeof countedSchema>;

export const funnelSchema = z.object({
  from: z.string(),
  total: z.int(),
  dropped: z.array(countedSchema.extend({ kind: z.enum(DROP_KINDS), label: z.string() })),
  kept: countedSchema,
  seed: z.int(),
});
export type Funnel = z.infer<typeof funnelSchema>;

export const madeCollectionSchema = z.object({
  id: z.int(),
  name: z.string(),
  trajectories: z.int(),
  parts: z.array(
    z.object({
      rules: rulesSchema,
      funnel: funnelSchema,
      madeAt: z.string(),
      deletedSources: z
        .array(z.string())
        .describe("Collections that its rules name, and that no longer exist"),
      deleted: z.int().describe("Trajectories that its funnel counts, and that no longer exist"),
    }),
  ),
  added: countedSchema.describe("What it gained when it was last made or added to"),
  removed: countedSchema.describe("What it lost then"),
  unchosen: z.int().describe("Trajectories that were imported into it or added by hand, which always stay"),
});
export type MadeCollection = z.infer<typeof madeCollectionSchema>;

export const changedCollectionSchema = madeCollectionSchema.extend({
  replaced: z.array(rulesSchema).describe("The rules that it had, and no longer has"),
  orphans: z
    .object({ collection: z.string(), trajectories: z.int() })
    .nullable()
    .describe("Where those that it lost have moved, if no other collection had them"),
});
export type ChangedCollection = z.infer<typeof changedCollectionSchema>;

export const collectionPreviewSchema = z.object({ funnel: funnelSchema });
export type CollectionPreview = z.infer<typeof collectionPreviewSchema>;

/** What a dataset records of a collection. */
export const collectionFunnelsSchema = z.object({
  collection: z.string(),
  parts: z.array(funnelSchema),
  unchosen: z.int(),
});
export type CollectionFunnels = z.infer<typeof collectionFunnelsSchema>;

/** Each step that drops trajectories, with how many were left after it. */
export function withRemaining({ total, dropped }: Funnel): (Funnel["dropped"][number] & { left: number })[] {
  let left = total;
  return dropped.map((step) => ({ ...step, left: (left -= step.count) }));
}

/** As rows of step, dropped and left, for a terminal or a dataset's card. */
export function funnelRows(funnel: Funnel): string[][] {
  return [
    [`From ${funnel.from}`, "", formatCount(funnel.total)],
    ...withRemaining(funnel).map(({ label, count, left }) => [label, formatCount(count), formatCount(left)]),
  ];
}
