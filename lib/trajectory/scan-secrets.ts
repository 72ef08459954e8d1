import { Masker } from "../platform/secrets/masker";
import type { Transcript, Turn } from "./model/turn";

interface Scannable extends Transcript {
  /** Tool definitions as JSON text. */
  tools?: string | null;
  submission?: string | null;
}

/** What the agent itself wrote in a turn. */
export const ownText = ({ reply, reasoning, commands }: Pick<Turn, "reply" | "reasoning" | "commands">) => [
  reply,
  reasoning,
  ...commands.flatMap(({ text, form }) => (form.kind === "call" ? [text, form.arguments] : text)),
];

/** The texts of a trajectory in which secrets are looked for. */
export function scannedTexts({ system, task, tools, turns, closing, submission }: Scannable): string[] {
  const messages = [...turns.flatMap(({ observation }) => observation), ...closing];
  return [
    ...[system, task, tools, submission].filter((text) => typeof text === "string"),
    ...messages.map(({ text }) => text),
    ...turns.flatMap(ownText),
  ];
}

/** A masker that knows all of a trajectory's secrets, so that it masks them in any part of it. */
export const scanTranscript = (transcript: Scannable): Masker => new Masker().scan(scannedTexts(transcript));

const maskers = new WeakMap<Scannable, Masker>();

/** `scanTranscript`, done once for all of a loaded trajectory's turns. */
export function maskerOf(transcript: Scannable): Masker {
  const masker = maskers.get(transcript) ?? scanTranscript(transcript);
  maskers.set(transcript, masker);
  return masker;
}
