// Bloom filters of 32-bit hashes, which Node builds and Postgres tests.
import { joinSql, sql, type Sql } from "../../platform/db/client";
import { Prisma } from "../../platform/db/generated/client";

const PROBES = 3;
// A filter that would be larger is only less selective. The limit keeps a probe's arithmetic exact.
const MAX_BYTES = 2 ** 17;

/** Each probe is made from the one before. Its upper 30 bits are a share of the filter's length. */
const nextProbe = (probe: number): number => Math.imul(probe, 0x2c1b3c6d);

export const emptyFilter = (bits: number): Buffer =>
  Buffer.allocUnsafe(Math.min(MAX_BYTES, 1 + Math.floor(bits / 8))).fill(0);

export function addToFilter(filter: Uint8Array, hash: number): void {
  const scale = filter.length / 2 ** 27;
  for (let count = 0, probe = hash; count < PROBES; count++) {
    probe = nextProbe(probe);
    const bit = ((probe >>> 2) * scale) | 0;
    filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7));
  }
}

/** False only if one of the hashes is not in the filter. */
export function mayHave(filter: Sql, hashes: number[]): Sql {
  const tests = [sql`true`];
  for (const hash of hashes)
    for (let count = 0, probe = hash; count < PROBES; count++) {
      probe = nextProbe(probe);
      // Written out, since a statement may have only so many parameters.
      const share = Prisma.raw(`${probe >>> 2}`);
      tests.push(sql`get_bit(${filter}, (${share}::bigint * length(${filter})) >> 27) = 1`);
    }
  return joinSql(tests, " AND ");
}
