import { stringify } from "yaml";
import type { z } from "zod";

export interface Argument {
  name: string;
  value: string;
}

/** A call's arguments. It remembers which were taken for a drawing, so that the others can be listed beside it. */
export class Arguments {
  private readonly left: Map<string, unknown>;

  constructor(given: Record<string, unknown>) {
    this.left = new Map(Object.entries(given));
  }

  /** The first of these names whose value fits the schema. */
  take<Value>(names: string, schema: z.ZodType<Value>): Value | undefined {
    for (const name of names.split(" ")) {
      const parsed = this.left.has(name) ? schema.safeParse(this.left.get(name)) : undefined;
      if (!parsed?.success) continue;
      this.left.delete(name);
      return parsed.data;
    }
    return undefined;
  }

  rest(): Argument[] {
    return [...this.left].map(([name, value]) => ({ name, value: readable(value) }));
  }

  restInWords(): string {
    return this.rest()
      .map(({ name, value }) => `${name}: ${value}`)
      .join(", ");
  }
}

/** YAML writes nested text as it reads, where JSON would escape it. */
function readable(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  try {
    return stringify(value, { lineWidth: 0, blockQuote: "literal" }).trimEnd();
  } catch {
    return "(nested too deeply to draw; see the raw call)";
  }
}
