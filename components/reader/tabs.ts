export const TABS = ["turns", "patch", "runs", "details"] as const;
export type Tab = (typeof TABS)[number];

export const tabHref = (trajectoryId: string, tab: Tab): string => `/trajectories/${trajectoryId}?tab=${tab}`;
