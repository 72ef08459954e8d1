import type { Trajectory } from "../../platform/db/generated/client";
import { hashOf, idFrom } from "../../platform/hash";

export const SPLITS = ["train", "validation"] as const;
export type Split = (typeof SPLITS)[number];

const drawOf = (group: string, seed: number): number =>
  parseInt(hashOf([seed, group]).slice(0, 12), 16) / 16 ** 12;

/** A group's split, unless `validationGroups` moves it because all the groups drew the same. */
export const drawnSplit = (group: string, fraction: number, seed: number): Split =>
  drawOf(group, seed) < fraction ? "validation" : "train";

/**
 * A hash of the group and the seed decides its split, so it stays there as data grows. With two or more groups, the
 * one nearest the threshold is moved if a split would otherwise be empty.
 */
export function validationGroups(groups: string[], fraction: number, seed: number): Set<string> {
  const draws = [...new Set(groups)]
    .map((group) => ({ group, draw: drawOf(group, seed) }))
    .sort((a, b) => a.draw - b.draw);
  if (fraction === 0 || draws.length < 2) return new Set();
  const drawn = draws.filter(({ draw }) => draw < fraction).length;
  return new Set(draws.slice(0, Math.min(Math.max(drawn, 1), draws.length - 1)).map(({ group }) => group));
}

type Grouped = Pick<Trajectory, "tournamentId" | "arena" | "player" | "task" | "splitGroup">;

/** Every round of a game has much the same task, so games go by their tournament. */
export function splitGroupOf({ tournamentId, arena, player, task, splitGroup }: Grouped): string {
  return tournamentId ?? (task && !arena && !player ? idFrom(hashOf(task.toLowerCase())) : splitGroup);
}
