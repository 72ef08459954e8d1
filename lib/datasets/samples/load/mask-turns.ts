import { isDeepStrictEqual } from "node:util";
import type { Masker } from "../../../platform/secrets/masker";
import { holdsMask } from "../../../platform/secrets/secret";
import type { Turn } from "../../../trajectory/model/turn";
import { ownText } from "../../../trajectory/scan-secrets";
import type { SampleContent } from "../sample";

type Text = Pick<SampleContent, "system" | "task" | "tools" | "turns">;

export interface MaskedText {
  text: Text;
  /** The turns that were to carry loss, and no longer do. */
  secretTurns: number[];
  /** The turns with a command that was changed. */
  changedCommands: number[];
}

/**
 * Masks secrets, and stops training on any turn whose own text then holds the mask, which a student would learn
 * to type. Its original words count too, so that a matched control can train the same turns. With no masker, secrets
 * are kept, but a rewrite may still have copied the mask from its prompt.
 */
export function maskTurns(
  { system, task, tools, turns }: Text,
  originals: Turn[],
  masker: Masker | null,
): MaskedText {
  const given = { system, task, tools, turns };
  const masked = masker?.mask(given) ?? given;
  const isSecret = (turn: Text["turns"][number]): boolean => {
    const original = originals[turn.index - 1];
    const words = original ? ownText(original) : [];
    return [...ownText(turn), ...words].some(holdsMask) || words.some((one) => masker?.changes(one));
  };
  const secretTurns = new Set(
    masked.turns.filter((turn) => turn.trained && isSecret(turn)).map(({ index }) => index),
  );
  return {
    text: {
      ...masked,
      turns: masked.turns.map((turn) => (secretTurns.has(turn.index) ? { ...turn, trained: false } : turn)),
    },
    secretTurns: [...secretTurns],
    changedCommands: turns
      .filter(({ commands }, at) => masker && !isDeepStrictEqual(commands, masked.turns[at]?.commands))
      .map(({ index }) => index),
  };
}
