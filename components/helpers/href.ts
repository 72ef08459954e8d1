import type { Role } from "@/lib/platform/auth/roles";
import type { Queue } from "@/lib/review/queue/queue";
import type { TurnRef } from "@/lib/trajectory/model/status";
import type { Selection } from "@/lib/trajectory/selection/selection";

type Parameter = string | number | string[] | false | null | undefined;

export function href(path: string, parameters: Record<string, Parameter>): string {
  const pairs = Object.entries(parameters).flatMap(([key, value]) =>
    [value === 0 ? value : value || []].flat().map((one) => [key, `${one}`]),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** For hiding a link to a page that would refuse, or offer nothing. */
export function roleNeededFor(address: string): Role | undefined {
  // With a query string, these three pages show their form.
  if (/^\/((ask|rewrite|settings|people|training\/\w+\/play)\b|training\?)/.test(address)) return "admin";
  return /^\/((import|review|collections\/new)\b|(spot-checks|datasets)\?)/.test(address)
    ? "reviewer"
    : undefined;
}

export function mayOpen(role: Role, address: string): boolean {
  const needed = roleNeededFor(address);
  return needed === undefined || role === needed || role === "admin";
}

/** How the explorer came to a trajectory. */
export interface Arrival {
  /** The text to find in it. */
  search?: string;
  /** The query string of the explorer's selection and order, which the reader steps through. */
  list?: string | null;
}

/** Turn 0 is the task. */
export function turnHref(trajectoryId: string, turnIndex = 0, arrival: Arrival = {}): string {
  return href(`/trajectories/${trajectoryId}`, { turn: turnIndex || null, ...arrival });
}

export function queueHref({ selection, order, spotCheck }: Queue, at?: TurnRef): string {
  const queue = spotCheck === undefined ? { ...selection, queue: order } : { spot: spotCheck };
  return href("/review", { ...queue, trajectory: at?.trajectoryId, turn: at?.turnIndex });
}

export function reviewHref(selection: Selection, at?: TurnRef): string {
  return queueHref({ selection, order: "trajectory" }, at);
}
