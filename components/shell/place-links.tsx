import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import { Link } from "../ui/link";
import { MENU_ITEM, Popover } from "../ui/popover";
import { PLACES, tabAt, type Tab } from "./places";

interface Props {
  isOffered: (tab: Tab) => boolean;
  filterParameters: string[];
}

/** The places, in a row where they fit and otherwise in a menu, and then the current place's tabs. */
export function PlaceLinks({ isOffered, filterParameters }: Props) {
  const [path, parameters] = [usePathname(), useSearchParams()];
  const current = tabAt(path);
  const place = PLACES.find(({ tabs }) => tabs.some((tab) => tab === current));
  const tabs = place?.tabs.filter((tab) => tab === current || isOffered(tab)) ?? [];
  const hasTabs = tabs.length > 1;
  const filter = new URLSearchParams([...parameters].filter(([name]) => filterParameters.includes(name)));
  const hrefOf = ({ href, keepsFilter }: Tab): string =>
    keepsFilter && filter.size > 0 ? `${href}?${filter}` : href;
  const placeLinks = (className: string) =>
    PLACES.map((one) => (
      <Link
        key={one.label}
        href={(one.tabs.find(isOffered) ?? one.tabs[0]).href}
        aria-current={one === place || undefined}
        className={clsx(className, one === place ? "bg-hover font-medium" : "text-muted hover:text-ink")}
      >
        {one.label}
      </Link>
    ));
  const menuLabel = (
    <>
      {place?.label ?? "Go to"} <ChevronDown />
    </>
  );
  return (
    <div className="flex min-w-0 flex-1 items-center gap-2 self-stretch sm:gap-4">
      <nav aria-label="Places" className="shrink-0">
        <div className={clsx("flex gap-0.5", hasTabs ? "@max-[72rem]:hidden" : "@max-[54rem]:hidden")}>
          {placeLinks("rounded-md px-2 py-1.5")}
        </div>
        <div className={hasTabs ? "@min-[72rem]:hidden" : "@min-[54rem]:hidden"}>
          <Popover key={path} label={menuLabel} align="start" isMenu>
            {hasTabs && (
              <div className="mb-1 border-b pb-1 sm:hidden">
                {tabs.map((tab) => (
                  <Link key={tab.href} href={hrefOf(tab)} className={MENU_ITEM}>
                    {tab.label}
                  </Link>
                ))}
              </div>
            )}
            {placeLinks(MENU_ITEM)}
          </Popover>
        </div>
      </nav>
      {hasTabs && (
        <nav
          aria-label="Tabs"
          className="flex min-w-0 items-center gap-4 self-stretch overflow-x-auto max-sm:hidden"
        >
          <span className="h-5 border-l @max-[72rem]:hidden" />
          {tabs.map((tab) => (
            <Link
              key={tab.href}
              href={hrefOf(tab)}
              aria-current={tab === current ? "page" : undefined}
              className={clsx(
                "flex h-full items-center border-y-2 border-transparent whitespace-nowrap",
                tab === current ? "border-b-accent font-medium" : "text-muted hover:text-ink",
              )}
            >
              {tab.label}
            </Link>
          ))}
        </nav>
      )}
    </div>
  );
}
