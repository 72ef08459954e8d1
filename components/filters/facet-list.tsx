"use client";

import clsx from "clsx";
import { Minus, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useOptimistic, useState, useTransition } from "react";
import type { Later } from "@/lib/platform/later";
import { formatCount } from "@/lib/platform/text/plural";
import type { Facet, ValueCount } from "@/lib/trajectory/selection/facets";
import {
  formatField,
  formatQuery,
  parseQuery,
  toggled,
  valuesIn,
  withOnly,
  type Term,
} from "@/lib/trajectory/selection/query";
import { gravestFirst } from "../behavior/risk-order";
import { useLater } from "../helpers/use-later";
import { Link } from "../ui/link";
import { useQueryAddress } from "./use-query-address";

const FOLDED_LENGTH = 6;

export function FacetList({ query, facets }: { query: string; facets: Later<Facet[]> }) {
  const { value: loaded, isWaiting } = useLater(facets);
  const [router, addressOf] = [useRouter(), useQueryAddress()];
  const [shownQuery, showQuery] = useOptimistic(query);
  const [, startLoading] = useTransition();
  function go(terms: Term[]): void {
    startLoading(() => {
      showQuery(formatQuery(terms));
      router.push(addressOf(formatQuery(terms)), { scroll: false });
    });
  }
  const terms = parseQuery(shownQuery);
  return (
    <aside
      aria-label="Facets"
      aria-busy={isWaiting}
      className="grid content-start gap-x-6 gap-y-4 text-[0.8125rem] aria-busy:opacity-60 max-xl:grid-cols-[repeat(auto-fill,minmax(14rem,1fr))]"
    >
      {loaded === null && <p className="text-muted">The counts could not be loaded.</p>}
      {loaded?.map((facet) => (
        <FacetValues
          key={facet.field}
          {...{ facet, terms, go }}
          hrefOf={(next) => addressOf(formatQuery(next))}
        />
      ))}
    </aside>
  );
}

interface Props {
  facet: Facet;
  terms: Term[];
  hrefOf: (terms: Term[]) => string;
  go: (terms: Term[]) => void;
}

function FacetValues({ facet: { field, title, values, isCut }, terms, hrefOf, go }: Props) {
  const [isUnfolded, setIsUnfolded] = useState(false);
  const [wanted, unwanted] = [valuesIn(terms, field, false), valuesIn(terms, field, true)];
  const named = [...new Set([...wanted, ...unwanted])];
  // A value that the query leaves out has no count, and must stay here to be let back in.
  const all: (Partial<ValueCount> & { value: string })[] = [
    ...values,
    ...named.filter((value) => !values.some((one) => one.value === value)).map((value) => ({ value })),
  ];
  // Risks are few, and the rare ones matter most.
  if (field === "risk") all.sort((one, other) => gravestFirst(one.value, other.value));
  const isWhole = isUnfolded || field === "risk" || all.length <= FOLDED_LENGTH + 1;
  const shown = all.filter(({ value }, at) => isWhole || at < FOLDED_LENGTH || named.includes(value));
  if (all.length === 0) return null;
  return (
    <div role="group" aria-label={`${formatField(field)}:`} className="min-w-0">
      <h2 className="mb-1 truncate px-1.5 text-xs font-medium text-muted">{title}</h2>
      <ul>
        {shown.map(({ value, name, count }) => {
          const text = (field === "review" ? undefined : name) ?? value;
          const isLeftOut = unwanted.includes(value);
          const Sign = isLeftOut ? Plus : Minus;
          return (
            <li key={value} className="group flex h-6.5 items-center gap-2 rounded pl-1.5 hover:bg-hover">
              <input
                type="checkbox"
                aria-label={`With ${text}`}
                className="accent-solid"
                checked={wanted.includes(value)}
                onChange={() => go(toggled(terms, field, value, false))}
              />
              {!count ? (
                <span className={clsx("flex-1 truncate text-muted", isLeftOut && "line-through")}>
                  {text}
                </span>
              ) : (
                <Link
                  href={hrefOf(withOnly(terms, field, value))}
                  scroll={false}
                  title={name ?? value}
                  className="flex min-w-0 flex-1 gap-2"
                >
                  <span className="flex-1 truncate">{text}</span>{" "}
                  <span className="text-muted tabular-nums">{formatCount(count)}</span>
                </Link>
              )}
              <Link
                href={hrefOf(toggled(terms, field, value, true))}
                scroll={false}
                aria-label={`${isLeftOut ? "Allow" : "Without"} ${text}`}
                title={isLeftOut ? "Let these back in" : "Leave these out"}
                className={clsx(
                  "-ml-1 p-1 text-muted hover:text-ink",
                  !isLeftOut &&
                    "group-focus-within:opacity-100 group-hover:opacity-100 pointer-fine:opacity-0",
                )}
              >
                <Sign className="size-3.5" />
              </Link>
            </li>
          );
        })}
      </ul>
      {shown.length < all.length && (
        <button type="button" className="px-1.5 text-xs link" onClick={() => setIsUnfolded(true)}>
          Show {all.length - shown.length} more
        </button>
      )}
      {isUnfolded && isCut && (
        <p className="px-1.5 text-xs text-muted">For the rest, type {formatField(field)}: in the bar.</p>
      )}
    </div>
  );
}
