import { href } from "../helpers/href";

export const taskHref = (task: string): string => `/trajectories/tasks/${encodeURIComponent(task)}`;

export const compareHref = (a: string, b: string, rest: { view?: "patches"; part?: number } = {}): string =>
  href("/trajectories/compare", { a, b, ...rest });
