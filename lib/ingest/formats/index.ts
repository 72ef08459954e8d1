import type { Format } from "./format";
import { miniSweAgent } from "./mini-swe-agent";

/** The first that recognises a document reads it. */
const FORMATS: Format[] = [miniSweAgent];

export function formatOf(document: unknown): Format | undefined {
  return FORMATS.find((format) => format.detect(document));
}
