// Bloom filters of 32-bit hashes, which Node builds and Postgres tests.
import { joinSql, sql, type Sql } from "../../platform/db/client";
import { Prisma } from "../../platform/db/generated/client";

const PROBES = 3;
// A filter that would be larger is only less selective. The limit keeps a probe's arithmetic exact.
const MAX_BYTES = 2 ** 17;

/** From 0 to 2^30, which stands for the filter's length. */
const probeOf = (hash: number, probe: number): number =>
  Math.imul(hash, 0x9e3779b1 + probe * 0x2c1b3c6e) >>> 2;

export const emptyFilter = (bits: number): Buffer =>
  Buffer.allocUnsafe(Math.min(MAX_BYTES, 1 + Math.floor(bits / 8))).fill(0);

export function addToFilter(filter: Uint8Array, hash: number): void {
  const scale = filter.length / 2 ** 27;
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = (probeOf(hash, probe) * scale) | 0;
    filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7));
  }
}

/** False only if one of the hashes is not in the filter. Probes are written out, since a statement has few parameters. */
export function mayHave(filter: Sql, hashes: number[]): Sql {
  const tests = hashes.flatMap((hash) =>
    Array.from(
      { length: PROBES },
      (_, probe) =>
        sql`get_bit(${filter}, (${Prisma.raw(`${probeOf(hash, probe)}`)}::bigint * length(${filter})) >> 27) = 1`,
    ),
  );
  return joinSql([sql`true`, ...tests], " AND ");
}
