const tenths = (share: number, round: (value: number) => number): number =>
  round(Number((1000 * share).toPrecision(12))) / 10;

/** A measured share, to a tenth. Only none is 0% and only all is 100%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${tenths(share, Math.round)}%`;
}

/** A share that someone set, as they would type it. Only the noise of binary fractions is removed. */
export const exactPercent = (share: number): number => Number((100 * share).toPrecision(12));

/** Rounded outwards, so that it never claims more than the interval does. */
export function percentInterval({ low, high }: { low: number; high: number }): string {
  const [from, to] = [tenths(low, Math.floor), tenths(high, Math.ceil)];
  return to - from < 10 ? `${from}–${to}%` : `${Math.floor(from)}–${Math.ceil(to)}%`;
}
