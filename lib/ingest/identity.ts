import { hashOf } from "../platform/hash";
import type { Message, Turn } from "../trajectory/turn";
import type { ParsedTrajectory } from "./formats/format";

const texts = (messages: Message[]): string[] => messages.map(({ text }) => text);

/** What the agent wrote, before any reading of it, so that a better reader does not change it. */
function words({ observation, reasoning, reply, commands }: Turn): unknown[] {
  const calls = commands.flatMap(({ tool, form }) => (form.kind === "call" ? [[tool, form.arguments]] : []));
  return [texts(observation), reasoning, reply, calls];
}

/**
 * The same for one run under any file name, encoding or layout of its JSON. Users keep ids in scripts and files,
 * so this must never change.
 */
export function contentHashOf(run: ParsedTrajectory): string {
  const { system, task, turns, closing, model, runKey, cost, exitStatus } = run;
  return hashOf([
    system,
    task,
    turns.map(words),
    texts(closing),
    model ?? null,
    runKey ?? null,
    cost ?? null,
    exitStatus ?? null,
  ]);
}
