import { z } from "zod";
import { ordinalParameter } from "@/app/_server/page-input";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";

/** Of a route that sends the items numbered `from` to `to` of one of a trajectory's lists. */
export const rangeSchema = (maxItems: number) =>
  z
    .object({ trajectoryId: trajectoryIdSchema, from: ordinalParameter, to: ordinalParameter })
    .refine(({ from, to }) => to - from < maxItems, `Ask for at most ${maxItems} at a time.`);

/** 0 stands for the task, which comes before the first turn. */
export const placeParameter = z.string().transform(Number).pipe(z.int32().min(0));
