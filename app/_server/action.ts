import { headers } from "next/headers";
import type { z } from "zod";
import type { ActionResult } from "@/components/ui/use-action";
import { isFromThisMachine } from "@/lib/platform/auth/same-machine";
import { FilmroomError, parseInput } from "@/lib/platform/errors";

/** Every server action's guard, parsing and error handling. Next hides thrown messages, so they are returned. */
export async function act<Schema extends z.ZodType, Value>(
  schema: Schema,
  input: unknown,
  run: (input: z.output<Schema>) => Promise<Value>,
): Promise<ActionResult<Value>> {
  if (!isFromThisMachine(await headers())) return { ok: false, error: "Filmroom answers only on localhost." };
  try {
    return { ok: true, value: await run(parseInput(schema, input)) };
  } catch (error) {
    if (error instanceof FilmroomError) return { ok: false, error: error.message };
    throw error;
  }
}
