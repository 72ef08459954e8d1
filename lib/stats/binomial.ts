export interface Share {
  count: number;
  of: number;
  /** The exact 95% interval. */
  low: number;
  high: number;
}

const BISECTIONS = 50;

/** The chance of at most `most` hits in `trials`. */
export const binomialCdf = (most: number, trials: number, rate: number): number =>
  cdfByRate(most, trials)(rate);

/** What does not depend on the rate is worked out once, since a limit tries many. */
function cdfByRate(most: number, trials: number): (rate: number) => number {
  if (most < 0) return () => 0;
  if (most >= trials) return () => 1;
  let logWays = 0;
  for (let hits = 0; hits < most; hits++) logWays += Math.log((trials - hits) / (hits + 1));
  return (rate) => {
    if (rate <= 0 || rate >= 1) return rate <= 0 ? 1 : 0;
    const exactly = Math.exp(logWays + most * Math.log(rate) + (trials - most) * Math.log1p(-rate));
    return most <= trials * rate
      ? exactly + chanceOfFewer(most, trials, rate / (1 - rate), exactly)
      : 1 - chanceOfFewer(trials - most, trials, (1 - rate) / rate, exactly);
  };
}

/** Given the chance of `exactly` so many hits, which are at most the mean. The terms shrink, so the sum can stop early. */
function chanceOfFewer(hits: number, trials: number, odds: number, exactly: number): number {
  let [term, sum] = [exactly, 0];
  for (let at = hits; at > 0 && term > sum * Number.EPSILON; at--) {
    term *= at / ((trials - at + 1) * odds);
    sum += term;
  }
  return sum;
}

/** The one-sided Clopper–Pearson limit: the rate at which this few hits or fewer have probability `alpha`. */
export function upperLimit(hits: number, trials: number, alpha: number): number {
  if (hits >= trials) return 1;
  const cdf = cdfByRate(hits, trials);
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (cdf(middle) > alpha) low = middle;
    else high = middle;
  }
  return high;
}

export function shareOf(count: number, of: number): Share {
  // The sums run over the rarer outcome.
  if (count > of / 2) {
    const rest = shareOf(of - count, of);
    return { count, of, low: 1 - rest.high, high: 1 - rest.low };
  }
  return {
    count,
    of,
    low: count === 0 ? 0 : upperLimit(count - 1, of, 0.975),
    high: upperLimit(count, of, 0.025),
  };
}
