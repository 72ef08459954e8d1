import { FilmroomError } from "../../platform/errors";
import { plural } from "../../platform/text/plural";
import {
  argumentsLost,
  hasAny,
  isCall,
  NOT_YET,
  whyNotConvertible,
  withCommandsAs,
} from "../samples/command-form";
import type { Sample } from "../samples/sample";
import type { ExportOptions } from "./export-options";

/** How many samples were converted, which arguments that dropped, and which tools a fence could not hold. */
export interface Converted {
  samples: number;
  lost: Set<string>;
  unfenced: Set<string>;
}

export interface Conversion {
  convert: (sample: Sample) => Sample;
  converted: Converted;
  /** Counts what the same conversion did on another thread. */
  include: (other: Converted) => void;
  /** A description of what has been converted so far, or null if nothing has. */
  describe: () => string | null;
}

const FORM_NAMES = { fenced: "fences", "function-tags": "function tags", "tool-calls": "tool calls" };

/** Converts commands to the requested form. If the format cannot hold tool calls, `needsFences` says why. */
export function commandConversion(asked: ExportOptions["commands"], needsFences?: string): Conversion {
  if (asked === "tool-calls" && needsFences)
    throw new FilmroomError("conflict", `${needsFences}. Export the commands fenced, or as function tags.`);
  const [form, which] = asked === "source" ? (["fenced", isCall] as const) : [asked, NOT_YET[asked]];
  const converted: Converted = { samples: 0, lost: new Set(), unfenced: new Set() };
  const { lost, unfenced } = converted;

  function convert(sample: Sample): Sample {
    if ((asked === "source" && !needsFences) || !hasAny(sample, which)) return sample;
    const obstacle = whyNotConvertible(sample, form, which);
    if (obstacle)
      throw new FilmroomError(
        "conflict",
        `${needsFences ? `${needsFences}. ` : ""}Trajectory ${sample.trajectory} ${obstacle}. Leave such trajectories out, or choose another form of command (--commands).`,
      );
    converted.samples++;
    if (form === "fenced") {
      for (const name of argumentsLost(sample, which)) lost.add(name);
      for (const command of sample.turns.flatMap(({ commands }) => commands))
        if (which(command) && !command.shell) unfenced.add(command.tool);
    }
    return withCommandsAs(form, sample, { which });
  }

  function include(other: Converted): void {
    converted.samples += other.samples;
    for (const name of other.lost) lost.add(name);
    for (const name of other.unfenced) unfenced.add(name);
  }

  function describe(): string | null {
    if (converted.samples === 0) return null;
    const listed = (names: Set<string>): string => [...names].sort().join(", ");
    return [
      `In ${plural(converted.samples, "sample")}, commands became ${FORM_NAMES[form]}, though the run's own prompt may ask for another form.`,
      lost.size > 0 && `That drops the arguments ${listed(lost)}.`,
      unfenced.size > 0 &&
        `A fence holds only shell text, so calls of ${listed(unfenced)} became function tags.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
  return { convert, converted, include, describe };
}
