import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { z } from "zod";
import { mapStrings } from "../platform/text/map-strings";
import type { Secret } from "../trajectory/secrets";
import type { Command, Transcript } from "../trajectory/turn";
import { parseIfJsonText } from "./conversation/fields";

// One reads key files from disk, and the other would let a comment in a trajectory switch the rest off.
const RULES = rules.filter(({ meta }) => !/-(gcp|filter-comments)$/.test(meta.id));

// By the matched text, since the AWS rule's range misses most of its key.
const reportSchema = z.object({ message: z.record(z.string(), z.unknown()) }).transform(({ message }) => {
  return z
    .string()
    .min(8)
    .safeParse(message.KEY ?? message.TOKEN ?? message.ID ?? message.CREDENTIAL ?? message.URI ?? message.URL)
    .data;
});

/**
 * Likely keys and tokens anywhere in a run, by secretlint's recommended rules. They are called directly because
 * secretlint's own runner keeps a profile of every call, which grows without bound.
 */
export function findSecrets({ system, task, turns, closing }: Transcript): Secret[] {
  const messages = [...turns.flatMap(({ observation }) => observation), ...closing];
  const written = turns.flatMap(({ reply, reasoning, commands }) => [
    reply,
    reasoning,
    ...commands.flatMap(commandTexts),
  ]);
  const content = [system, task, ...messages.map(({ text }) => text), ...written].join("\n");

  const found = new Map<string, Secret>();
  for (const rule of RULES) {
    const kind = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
    const context = {
      createTranslator: () => (_: string, matched: object) => matched,
      report(report: unknown) {
        const value = reportSchema.safeParse(report).data;
        if (value) found.set(value, { kind, value });
      },
    };
    // These rules are synchronous, and use no more of a context or a source than this.
    void rule.create(context as never, {}).file?.({ content } as never);
  }
  return [...found.values()];
}

function commandTexts({ text, shell, form }: Command): string[] {
  if (form.kind === "block") return [text];
  // Inside JSON, "\n" before a key would hide where it starts.
  const values: string[] = shell ? [text] : [];
  mapStrings(parseIfJsonText(form.arguments), (value) => (values.push(value), value));
  return values;
}
