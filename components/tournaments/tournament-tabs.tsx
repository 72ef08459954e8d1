import { ButtonLink } from "../ui/button";

const TABS = { "": "All", standings: "Standings", compare: "Compare" };

export function TournamentTabs({ current }: { current: keyof typeof TABS }) {
  return Object.entries(TABS).map(([tab, label]) => (
    <ButtonLink
      key={tab}
      href={tab ? `/tournaments/${tab}` : "/tournaments"}
      tone={tab === current ? "plain" : "quiet"}
      aria-current={tab === current}
    >
      {label}
    </ButtonLink>
  ));
}
