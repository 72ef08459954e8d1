import clsx from "clsx";
import { formatCount } from "@/lib/platform/text/plural";
import { Link } from "../ui/link";

interface View {
  name: string;
  href: string;
  isCurrent: boolean;
  count?: number;
}

/** Switches between views of one page, each of which has an address. */
export function ViewLinks({ label, views }: { label: string; views: View[] }) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-1">
      {views.map(({ name, href, isCurrent, count }) => (
        <Link
          key={name}
          href={href}
          scroll={false}
          aria-current={isCurrent ? "true" : undefined}
          className={clsx(
            "flex min-h-8 items-center gap-1.5 rounded-md px-2.5 font-medium",
            isCurrent ? "bg-hover" : "text-muted hover:text-ink",
          )}
        >
          {name}{" "}
          {count !== undefined && (
            <span className="text-xs text-muted tabular-nums">{formatCount(count)}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}
