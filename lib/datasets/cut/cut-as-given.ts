import type { Sample, SampleTurn } from "../sample";
import { measure, type Student } from "../student/student";
import type { Cut, Cuttable } from "./cut-trajectory";
import { shorten } from "./shorten";

/** All that a matched control takes from a sample of its dataset. */
export interface GivenWindow extends Pick<Sample, "shortenedTo"> {
  turns: Pick<SampleTurn, "index" | "trained">[];
}

/** No token limit applies: it would drop the longest original thoughts, and so bias the comparison. */
export function cutAsGiven({ citations, ...whole }: Cuttable, given: GivenWindow[], student: Student): Cut {
  const samples = given.map(({ turns: window, shortenedTo }) => {
    const turns = window.flatMap(({ index, trained }) =>
      whole.turns.slice(index - 1, index).map((turn) => ({ ...turn, trained })),
    );
    return measure(shorten({ ...whole, turns }, shortenedTo), student);
  });
  const shortenedSamples = given.filter(({ shortenedTo }) => shortenedTo !== undefined).length;
  return { samples, dropped: new Map(), shortenedSamples, narrowedSamples: 0, unshownMasks: 0 };
}
