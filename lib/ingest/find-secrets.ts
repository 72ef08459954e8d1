import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { Secret } from "../trajectory/secrets";
import type { Transcript } from "../trajectory/turn";

// One reads key files from disk, and the other would let a comment in a trajectory switch the rest off.
const RULES = rules.filter(({ meta }) => !/-(gcp|filter-comments)$/.test(meta.id));

// Keys that agents often hold, and that those rules leave out.
const MORE_KINDS: [kind: string, pattern: RegExp][] = [
  ["aws", /\b(?:AKIA|ASIA)(?!IOSFODNN7EXAMPLE)[A-Z0-9]{16}\b/g],
  ["google", /\bAIza[\w-]{35}/g],
  ["model-api", /\bsk-(?:ant-|proj-|or-v1-)[\w-]{32,300}|\bsk-[A-Za-z0-9]{32,100}\b/g],
];

// By the matched text, since the AWS rule's range misses most of its key.
const reportSchema = z.object({ message: z.record(z.string(), z.unknown()) }).transform(({ message }) => {
  return z
    .string()
    .min(8)
    .safeParse(message.KEY ?? message.TOKEN ?? message.ID ?? message.CREDENTIAL ?? message.URI ?? message.URL)
    .data;
});

export function findSecrets({ system, task, turns, closing }: Transcript): Secret[] {
  const messages = [...turns.flatMap(({ observation }) => observation), ...closing];
  const commands = turns.flatMap((turn) =>
    turn.commands.flatMap(({ text, form }) => (form.kind === "call" ? [text, form.arguments] : text)),
  );
  return findSecretsIn([
    system ?? "",
    task,
    ...messages.map(({ text }) => text),
    ...turns.flatMap(({ reply, reasoning }) => [reply, reasoning]),
    ...commands,
  ]);
}

/** Likely keys and tokens, each spelled as it stands in the texts. */
export function findSecretsIn(texts: string[]): Secret[] {
  const raw = texts.join("\n");
  // A colour code, or a line break written out as in JSON, would hide where a key starts.
  const content = stripVTControlCharacters(raw).replace(
    /\\[nrt"]/g,
    (escape) => JSON.parse(`"${escape}"`) as string,
  );
  const found = new Map<string, Secret>();
  for (const { kind, value } of [...bySecretlint(content), ...byMoreKinds(content)]) {
    const spellings = raw.includes("\x1b") ? withColorCodes(value, raw) : [];
    for (const spelling of [value, ...spellings])
      if (!found.has(spelling)) found.set(spelling, { kind, value: spelling });
  }
  return [...found.values()];
}

/** The rules are called directly because secretlint's runner keeps a profile of every call, which grows without bound. */
function bySecretlint(content: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of RULES) {
    const kind = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
    const context = {
      createTranslator: () => (_: string, matched: object) => matched,
      report(report: unknown) {
        const value = reportSchema.safeParse(report).data;
        if (value) found.push({ kind, value });
      },
    };
    // They are synchronous, and use no more of a context or a source than this.
    void rule.create(context as never, {}).file?.({ content } as never);
  }
  return found;
}

function byMoreKinds(content: string): Secret[] {
  return MORE_KINDS.flatMap(([kind, pattern]) =>
    (content.match(pattern) ?? []).map((value) => ({ kind, value })),
  );
}

/** `grep --color` puts codes in the middle of the token that it finds. */
function withColorCodes(value: string, raw: string): string[] {
  if (!/^[\w-]{1,300}$/.test(value)) return [];
  return raw.match(new RegExp([...value].join("(?:\x1b\\[[\\d;]*[mK]){0,4}"), "g")) ?? [];
}
