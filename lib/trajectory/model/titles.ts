import type { TurnRef } from "./status";

/** Seven or more hex digits that are not a word or a plain number, as in a hash or a UUID. */
const HASH = /(?<![a-z\d])(?=[a-f]*\d)(?=\d*[a-f])[a-f\d]{7,}(?![a-z\d])|[a-f\d]{16}|[a-f\d]{8}-[a-f\d]{4}/i;

export const hasHash = (text: string): boolean => HASH.test(text);

/** SWE-smith's ids have a commit's hash in them, but start with `owner__repository`. */
export const isReadableId = (task: string): boolean => !hasHash(task) || task.includes("__");

/** A task's id where people can read it, and otherwise the first line of its statement. */
export function taskTitle({ task, headline }: { task: string; headline: string | null }): string {
  return isReadableId(task) ? task : (headline ?? task);
}

/** The titles of some trajectories, by id. */
export type Titles = Partial<Record<string, string>>;

export function turnTitle({ trajectoryId, turnIndex }: TurnRef, titles: Titles = {}): string {
  const title = titles[trajectoryId];
  return title ? `Turn ${turnIndex} of ${title}` : `Turn ${turnIndex}`;
}
