import { buildEntry, type StoredText } from "./search-entry";

export interface TextsToIndex {
  position: number;
  turnCount: number;
  texts: StoredText[];
}

/**
 * A batch of entries as parameters of one statement. `bytes` holds every word list and filter, since escaping them would
 * cost more than building them. The rest are columns of a table that points into it, each as a Postgres array.
 */
export interface PackedEntries {
  bytes: Uint8Array;
  /** Position, and the filter's start and length. */
  turns: string[];
  /** Position, stripe, and the start and length of the words and of the filter. */
  stripes: string[];
}

const columnsOf = (rows: number[][]): string[] =>
  (rows[0] ?? []).map((_, index) => `{${rows.map((row) => row[index]).join()}}`);

export function packEntries(batch: TextsToIndex[]): PackedEntries {
  const entries = batch.map(({ position, turnCount, texts }) => ({
    position,
    ...buildEntry(turnCount, texts),
  }));
  const chunks: Uint8Array[] = [];
  let length = 0;
  const add = (bytes: Uint8Array): [start: number, length: number] => {
    chunks.push(bytes);
    length += bytes.length;
    return [length - bytes.length + 1, bytes.length];
  };
  const turns = entries.flatMap(({ position, turnFilters }) =>
    turnFilters.map((one) => [position, ...add(one)]),
  );
  const stripes = entries.flatMap(({ position, stripes }) =>
    stripes.map(({ words, filter }, stripe) => [position, stripe, ...add(words), ...add(filter)]),
  );
  return { bytes: Buffer.concat(chunks), turns: columnsOf(turns), stripes: columnsOf(stripes) };
}
