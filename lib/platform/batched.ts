/**
 * Passes items to `flush` one batch at a time. Whatever arrives during a flush makes the next batch, so a lone item
 * never waits, and a burst shares one transaction.
 */
export function batched<Item>(flush: (items: Item[]) => Promise<unknown>): (item: Item) => Promise<unknown> {
  let last: Promise<unknown> = Promise.resolve();
  let gathering: Item[] | null = null;
  return (item) => {
    if (!gathering) {
      const items: Item[] = (gathering = []);
      const start = (): Promise<unknown> => {
        gathering = null;
        return flush(items);
      };
      last = last.then(start, start);
    }
    gathering.push(item);
    return last;
  };
}
