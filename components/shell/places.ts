// The top bar's places and their tabs. The command palette lists the same pages.
import type { ShellStatus } from "@/lib/workflows/shell-status";

export interface Tab {
  href: string;
  label: string;
  /** It takes the query from the place's other tabs. */
  keepsFilter?: boolean;
  /** Other pages that belong to it, besides those under its address. */
  alsoAt?: string;
  /** Until this is true of the data, it is listed in the menu instead. */
  needs?: Exclude<keyof ShellStatus, "jobs">;
}

interface Place {
  label: string;
  tabs: [Tab, ...Tab[]];
}

const single = (href: string, label: string): Place => ({ label, tabs: [{ href, label }] });

export const PLACES: Place[] = [
  single("/", "Overview"),
  {
    label: "Trajectories",
    tabs: [
      { href: "/trajectories", label: "Explorer", keepsFilter: true },
      { href: "/trajectories/tasks", label: "Tasks", keepsFilter: true, alsoAt: "/trajectories/compare" },
      { href: "/behavior", label: "Behaviour", keepsFilter: true },
    ],
  },
  {
    label: "Review",
    tabs: [
      { href: "/review", label: "Queue", keepsFilter: true },
      { href: "/checks", label: "Findings", keepsFilter: true },
      { href: "/spot-checks", label: "Spot checks", keepsFilter: true },
      { href: "/team", label: "Team", needs: "hasTeam" },
    ],
  },
  single("/datasets", "Datasets"),
  single("/training", "Training"),
  {
    label: "Results",
    tabs: [
      { href: "/results/tasks", label: "Tasks", needs: "hasTasks" },
      { href: "/tournaments", label: "Tournaments", needs: "hasTournaments" },
    ],
  },
];

export const MENU_PAGES: Tab[] = [
  { href: "/import", label: "Import" },
  { href: "/people", label: "People" },
  { href: "/settings", label: "Settings" },
];

/** Every page that the top bar leads to, named with its place. */
export const SCREENS = [
  ...PLACES.flatMap(({ label: place, tabs }) =>
    tabs.map(({ href, label }) => ({ href, label: label === place ? place : `${place}: ${label}` })),
  ),
  { href: "/jobs", label: "Jobs" },
  ...MENU_PAGES,
];

/** The tab that a page belongs to: the one with the longest address above it. */
export function tabAt(path: string): Tab | undefined {
  const isUnder = (address?: string): boolean => path === address || path.startsWith(`${address}/`);
  return PLACES.flatMap(({ tabs }) => tabs)
    .filter(({ href, alsoAt }) => isUnder(href) || isUnder(alsoAt))
    .sort((one, other) => other.href.length - one.href.length)[0];
}
