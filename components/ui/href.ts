import type { Selection } from "@/lib/trajectory/selection";

type Parameter = string | number | string[] | false | null | undefined;

export function href(path: string, parameters: Record<string, Parameter>): string {
  const pairs = Object.entries(parameters).flatMap(([key, value]) =>
    [value === 0 ? value : value || []].flat().map((one) => [key, `${one}`]),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function turnHref(trajectoryId: string, turnIndex: number, search?: string): string {
  return `${href(`/trajectories/${trajectoryId}`, { turn: turnIndex, search })}#turn-${turnIndex}`;
}

export function reviewHref(selection: Selection, trajectoryId?: string | null, turnIndex?: number): string {
  return href("/review", { ...selection, trajectory: trajectoryId, turn: turnIndex });
}
