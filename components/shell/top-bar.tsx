"use client";

import { Activity, Menu } from "lucide-react";
import Image from "next/image";
import { usePathname } from "next/navigation";
import { useTheme } from "next-themes";
import type { Person } from "@/lib/platform/auth/roles";
import type { ShellStatus } from "@/lib/workflows/shell-status";
import { mayOpen } from "../helpers/href";
import { ButtonLink } from "../ui/button";
import { Link } from "../ui/link";
import { MENU_ITEM, Popover } from "../ui/popover";
import { PlaceLinks } from "./place-links";
import { MENU_PAGES, PLACES, type Tab } from "./places";
import { ReviewerMenu } from "./reviewer-menu";
import { useShellStatus } from "./use-shell-status";

interface Props {
  person: Person;
  status: ShellStatus;
  /** The parameters of an address that make up its filter. Given by the server, to keep their schema out of every page. */
  filterParameters: string[];
}

export function TopBar({ person, status: rendered, filterParameters }: Props) {
  const { resolvedTheme, setTheme } = useTheme();
  const status = useShellStatus(person, rendered);
  const applies = ({ needs }: Tab): boolean => !needs || status[needs];
  const isAllowed = ({ href }: Tab): boolean => mayOpen(person.role, href);
  const unused = PLACES.flatMap(({ tabs }) => tabs).filter((tab) => !applies(tab));
  return (
    <header className="@container sticky top-0 z-20 border-b bg-surface">
      <div className="flex h-[calc(3rem-1px)] items-center gap-1 px-4">
        <Link href="/" className="mr-1 flex shrink-0 items-center gap-2 font-semibold sm:mr-4">
          <Image src="/icon.svg" alt="" width={20} height={20} />
          <span className="@max-3xl:sr-only">Filmroom</span>
        </Link>
        <PlaceLinks isOffered={(tab) => applies(tab) && isAllowed(tab)} filterParameters={filterParameters} />
        <JobsIndicator jobs={status.jobs} />
        <ReviewerMenu person={person} />
        <Popover key={usePathname()} label={<Menu />} name="Menu" tone="quiet" isMenu>
          {[...unused, ...MENU_PAGES].filter(isAllowed).map(({ href, label }) => (
            <Link key={href} href={href} className={MENU_ITEM}>
              {label}
            </Link>
          ))}
          <button
            type="button"
            className={MENU_ITEM}
            onClick={() => setTheme(resolvedTheme === "dark" ? "light" : "dark")}
          >
            Switch to {resolvedTheme === "dark" ? "light" : "dark"}
          </button>
        </Popover>
      </div>
    </header>
  );
}

function JobsIndicator({ jobs: { active, paused, first } }: Pick<ShellStatus, "jobs">) {
  if (!first)
    return (
      <ButtonLink href="/jobs" tone="quiet" aria-label="Jobs" title="Jobs">
        <Activity />
      </ButtonLink>
    );
  const counts = [active > 0 && `${active} running`, paused > 0 && `${paused} paused`]
    .filter(Boolean)
    .join(", ");
  const isOnly = active + paused === 1;
  const percent = first.total > 0 && `${Math.floor((100 * first.done) / first.total)}%`;
  return (
    <ButtonLink
      href={isOnly ? `/jobs/${first.id}` : "/jobs"}
      tone="quiet"
      aria-label={`Jobs: ${counts}`}
      title={first.title}
    >
      <Activity className={active > 0 ? "text-accent motion-safe:animate-pulse" : "text-warn"} />
      {isOnly && active > 0 ? (
        <>
          <span className="max-w-32 truncate @max-[86rem]:hidden">{first.title}</span>
          <span className="tabular-nums">{percent}</span>
        </>
      ) : (
        <span className="@max-3xl:hidden">{counts}</span>
      )}
    </ButtonLink>
  );
}
