import { REWRITE_PARTS, type RewritePart, type RewriteText } from "../../trajectory/model/rewrite-text";
import { splitSentences, type Range } from "./sentences";
import { TERM_WEIGHTS, termsOf, type Term } from "./terms";

export interface Sentence extends Range {
  /** Sentences that say the same thing share a number. Null for one that is new, or dropped. */
  pair: number | null;
  /** Within a pair, the words that the other text lacks. */
  changed: Range[];
}

export interface RewriteSentence extends Sentence {
  part: RewritePart;
}

/** Sentences to show side by side. Read down the rows, each text is whole and in its own order. */
export interface SentenceRow {
  original: Sentence[];
  rewrite: RewriteSentence[];
}

interface Side extends Range {
  text: string;
  terms: Term[];
  weights: Map<string, number>;
}

/** Positions of a sentence in the original and of one in the rewrite. */
interface Link {
  from: number;
  to: number;
  score: number;
  shared: string[];
}

// The cosine of two sentences' terms. Below it, most pairs of real rewrites share only a topic.
const MIN_SCORE = 0.2;
// In term weights: two generic words are too few, and one other word is enough.
const MIN_SHARED = 1;
// A further partner must share this much that the others do not, or half of its own words.
const MIN_SHARED_AGAIN = 2;
const MAX_PARTNERS = 5;

// Agents end on what they will do, often in words as bare as "Run it:". [Act] says that in full.
const ANNOUNCES = /\b(?:let(?:['’]s| me| us)|I(?:['’]ll| will))\b|^(?:now|next)\b|:$/i;

/** Pairs the sentences of an original thought with those of its rewrite, by the words that they share. */
export function pairSentences(thought: string, text: RewriteText): SentenceRow[] {
  const before = sidesOf(thought);
  const after = REWRITE_PARTS.flatMap((part) => sidesOf(text[part]).map((side) => ({ ...side, part })));
  const links = chooseLinks(before, after);
  const pairs = numberPairs(links);

  const describe = (side: Side, link: Link | undefined, otherKeys: Set<string>): Sentence => ({
    start: side.start,
    end: side.end,
    pair: (link && pairs.get(link)) ?? null,
    changed: link ? missingWords(side, otherKeys) : [],
  });
  const [beforeKeys, afterKeys] = [keysOf(before), keysOf(after)];
  const original = before.map((side, at) =>
    describe(
      side,
      links.find(({ from }) => from === at),
      afterKeys,
    ),
  );
  const rewrite = after.map((side, at) => ({
    ...describe(
      side,
      links.find(({ to }) => to === at),
      beforeKeys,
    ),
    part: side.part,
  }));

  const starts = [{ from: 0, to: 0 }, ...rowStarts(links)];
  return starts
    .map(({ from, to }, row) => ({
      original: original.slice(from, starts[row + 1]?.from),
      rewrite: rewrite.slice(to, starts[row + 1]?.to),
    }))
    .filter((row) => row.original.length + row.rewrite.length > 0);
}

function sidesOf(text: string): Side[] {
  return splitSentences(text).map((range) => {
    const terms = termsOf(text, range);
    const weights = new Map(terms.map(({ key, kind }) => [key, TERM_WEIGHTS[kind]]));
    return { ...range, text: text.slice(range.start, range.end), terms, weights };
  });
}

const keysOf = (sides: Side[]): Set<string> => new Set(sides.flatMap(({ weights }) => [...weights.keys()]));

const weigh = ({ weights }: Side, keys: Iterable<string> = weights.keys()): number =>
  [...keys].reduce((sum, key) => sum + (weights.get(key) ?? 0), 0);

/** Takes the most alike pairs first. Returns them in the rewrite's order. */
function chooseLinks(before: Side[], after: (Side & { part: RewritePart })[]): Link[] {
  const act = after.findIndex(({ part }) => part === "act");
  const candidates = before.flatMap((one, from) =>
    after.flatMap((other, to) => {
      const shared = [...one.weights.keys()].filter((key) => other.weights.has(key));
      const isAnnounced = from === before.length - 1 && to === act && ANNOUNCES.test(one.text);
      const weight = weigh(one, shared);
      const cosine = weight < MIN_SHARED ? 0 : weight / Math.sqrt(weigh(one) * weigh(other));
      // The same sentence may have no word that counts, as in "Run it again."
      const score = (one.text === other.text ? 1 : cosine) + (isAnnounced ? MIN_SCORE : 0);
      return score < MIN_SCORE ? [] : [{ from, to, score, shared, one, other, isAnnounced }];
    }),
  );

  const links: Link[] = [];
  for (const link of candidates.sort((a, b) => b.score - a.score)) {
    const ofOriginal = links.filter(({ from }) => from === link.from);
    const ofRewrite = links.filter(({ to }) => to === link.to);
    // Joining two pairs would soon make one pair of everything.
    if (ofOriginal.length > 0 && ofRewrite.length > 0) continue;
    const earlier = [...ofOriginal, ...ofRewrite];
    const fresh = link.shared.filter((key) => !earlier.some(({ shared }) => shared.includes(key)));
    const needed = Math.min(MIN_SHARED_AGAIN, weigh(ofOriginal.length > 0 ? link.other : link.one) / 2);
    const addsEnough = link.isAnnounced || weigh(link.one, fresh) >= needed;
    if (earlier.length === 0 || (addsEnough && earlier.length < MAX_PARTNERS)) links.push(link);
  }
  return links.sort((a, b) => a.to - b.to || a.from - b.from);
}

/** Links that share a sentence, directly or through others, get one number. */
function numberPairs(links: Link[]): Map<Link, number> {
  const pairs = new Map<Link, number>();
  const spread = (link: Link, pair: number): void => {
    pairs.set(link, pair);
    for (const other of links)
      if (!pairs.has(other) && (other.from === link.from || other.to === link.to)) spread(other, pair);
  };
  let count = 0;
  for (const link of links) if (!pairs.has(link)) spread(link, ++count);
  return pairs;
}

/** A rewrite may change the order of ideas, so only the best links that do not cross can sit side by side. */
function rowStarts(links: Link[]): Link[] {
  const chains: { links: Link[]; score: number }[] = [];
  const best = (among: typeof chains) =>
    among.reduce((one, other) => (other.score > one.score ? other : one), { links: [], score: 0 });
  for (const link of links) {
    const chain = best(chains.filter((one) => (one.links.at(-1)?.from ?? 0) <= link.from));
    chains.push({ links: [...chain.links, link], score: chain.score + link.score });
  }
  return best(chains).links.filter(
    ({ from, to }, at, chain) => from !== chain[at - 1]?.from && to !== chain[at - 1]?.to,
  );
}

function missingWords({ terms }: Side, otherKeys: Set<string>): Range[] {
  const ranges: Range[] = [];
  for (const { start, end, key, kind } of terms) {
    if (kind === "generic" || otherKeys.has(key)) continue;
    const last = ranges.at(-1);
    if (last?.end === start - 1) last.end = end;
    else ranges.push({ start, end });
  }
  return ranges;
}
