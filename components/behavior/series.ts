import type { Figure } from "@/lib/behavior/report-figures";
import { narrowed, type Selection } from "@/lib/trajectory/selection/selection";
import { href } from "../helpers/href";

export interface SeriesGroup {
  name: string;
  selection: Selection;
}

/** The explorer, showing what a row counts in a group. */
export const cellHref = ({ selection }: SeriesGroup, { terms }: Figure["rows"][number]): string =>
  href("/trajectories", narrowed(selection, terms));

// Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
const COLORS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];

export const colorOf = (position: number): string => COLORS[position] ?? "#8b8d98";

export const shortName = (name: string): string => name.split("/").at(-1) ?? name;

/** A group's short name, unless another group has the same one. */
export function seriesName(name: string, groups: SeriesGroup[]): string {
  const isShared = groups.some((other) => other.name !== name && shortName(other.name) === shortName(name));
  return isShared ? name : shortName(name);
}
