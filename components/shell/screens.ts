export const SCREENS = [
  { href: "/", label: "Overview" },
  { href: "/trajectories", label: "Trajectories" },
  { href: "/behavior", label: "Behaviour" },
  { href: "/checks", label: "Checks" },
  { href: "/review", label: "Review" },
  { href: "/spot-checks", label: "Spot checks" },
  { href: "/team", label: "Team" },
  { href: "/datasets", label: "Datasets" },
  { href: "/training", label: "Training" },
  { href: "/tournaments", label: "Tournaments" },
  { href: "/jobs", label: "Jobs" },
  { href: "/settings", label: "Settings" },
];
