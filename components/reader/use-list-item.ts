import { createContext, use, useEffect, useState } from "react";
import { useSWRConfig } from "swr";
import useSWRImmutable from "swr/immutable";
import { fetchJson } from "../helpers/fetch-json";
import { href } from "../helpers/href";

export interface Reading {
  trajectoryId: string;
  /** Changes whenever the server draws the page again, after which what was fetched is out of date. */
  revision: string;
  /** Null for someone who can change nothing. */
  reviewer: string | null;
}

export const ReadingContext = createContext<Reading>({ trajectoryId: "", revision: "", reviewer: null });

const BLOCK_SIZES = { turns: 5, outline: 50, matches: 50 };

/** A drag of the scroll bar passes thousands of rows, and only those that stay are fetched. */
const SETTLE_MS = 40;

/** Item `number` of one of the trajectory's lists, counting from 1. Its neighbours share its request. */
export function useListItem<Item>(
  list: keyof typeof BLOCK_SIZES,
  number: number | null,
  parameters: Record<string, string> = {},
): { item?: Item; error?: Error; retry: () => void } {
  const { trajectoryId, revision } = use(ReadingContext);
  const { cache } = useSWRConfig();
  const size = BLOCK_SIZES[list];
  const offset = ((number ?? 1) - 1) % size;
  const from = (number ?? 1) - offset;
  const url = href(`/api/trajectories/${trajectoryId}/${list}`, { ...parameters, from, to: from + size - 1 });
  const key = `${url}#${revision}`;

  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);

  const { data, error, mutate } = useSWRImmutable<{ url: string; items: Item[] }, Error>(
    number !== null && (isSettled || cache.get(key)) ? key : null,
    async () => ({ url, items: await fetchJson<Item[]>(url) }),
    // An earlier revision stays on screen until the new one is here.
    { keepPreviousData: true },
  );
  const item = number !== null && data?.url === url ? data.items[offset] : undefined;
  return { item, error, retry: () => void mutate() };
}
