import { ChevronLeft, ChevronRight, List } from "lucide-react";
import { useRouter } from "next/navigation";
import useSWRImmutable from "swr/immutable";
import type { Neighbors } from "@/lib/review/reader/neighbors";
import { fetchJson } from "../../helpers/fetch-json";
import { href, turnHref } from "../../helpers/href";
import { Button, ButtonLink } from "../../ui/button";
import { keyHint, keyLabel, KEYS, useKeys } from "../keys";

const SQUARE = "size-7! px-0!";

/** They are found once, so that a label or an exclusion here does not change what comes next. */
export function NeighborLinks({ trajectoryId, list }: { trajectoryId: string; list: string | null }) {
  const router = useRouter();
  const { data, error } = useSWRImmutable<Neighbors, Error>(
    href(`/api/trajectories/${trajectoryId}/neighbors`, { list }),
    fetchJson,
  );
  const addressOf = (side: keyof Neighbors): string | undefined =>
    data?.[side] ? turnHref(data[side].id, data[side].turn, { search: data[side].search, list }) : undefined;
  const go = (side: keyof Neighbors) => () => {
    const address = addressOf(side);
    if (address) router.push(address);
  };
  useKeys({ previousTrajectory: go("previous"), nextTrajectory: go("next") });

  function link(side: keyof Neighbors) {
    const [name, address] = [`${side}Trajectory` as const, addressOf(side)];
    const shared = { "aria-label": KEYS[name].does, className: SQUARE, ...keyHint(name) };
    const icon = side === "next" ? <ChevronRight /> : <ChevronLeft />;
    return address ? (
      <ButtonLink {...shared} href={address} title={`${data?.[side]?.title} (${keyLabel(name)})`}>
        {icon}
      </ButtonLink>
    ) : (
      <Button {...shared} disabled title={error?.message}>
        {icon}
      </Button>
    );
  }
  return (
    <div className="ml-2 flex gap-1">
      <ButtonLink
        href={list ? `/trajectories?${list}` : "/trajectories"}
        className={SQUARE}
        aria-label="Back to the list"
        title="Back to the list"
      >
        <List />
      </ButtonLink>
      {link("previous")}
      {link("next")}
    </div>
  );
}
