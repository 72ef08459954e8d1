// As much of a Prisma driver adapter as the schema engine needs to read a database's catalog.
import { ColumnTypeEnum } from "@prisma/driver-adapter-utils";

const { Boolean, Character, Int32, Int64, Int32Array, Text, TextArray } = ColumnTypeEnum;

/** @type {Record<number, import("@prisma/driver-adapter-utils").ColumnType>} By Postgres type id; the rest are text. */
const COLUMN_TYPES = {
  16: Boolean,
  18: Character,
  20: Int64,
  21: Int32,
  23: Int32,
  26: Int64,
  1003: TextArray,
  1005: Int32Array,
  1009: TextArray,
};

/**
 * @param {import("@electric-sql/pglite").PGlite} database
 * @returns {import("@prisma/driver-adapter-utils").SqlMigrationAwareDriverAdapterFactory}
 */
export function pgliteAdapter(database) {
  const identity = /** @type {const} */ ({ provider: "postgres", adapterName: "pglite" });
  const readOnly = () => Promise.reject(new Error("This adapter only reads."));
  /** @type {import("@prisma/driver-adapter-utils").SqlDriverAdapter} */
  const adapter = {
    ...identity,
    async queryRaw({ sql, args }) {
      const { fields, rows } = await database.query(sql, args, { rowMode: "array" });
      return {
        columnNames: fields.map((field) => field.name),
        columnTypes: fields.map((field) => COLUMN_TYPES[field.dataTypeID] ?? Text),
        rows: /** @type {unknown[][]} */ (rows),
      };
    },
    executeRaw: async ({ sql, args }) => (await database.query(sql, args)).affectedRows ?? 0,
    executeScript: async (script) => void (await database.exec(script)),
    startTransaction: readOnly,
    dispose: () => Promise.resolve(),
  };
  return { ...identity, connect: () => Promise.resolve(adapter), connectToShadowDb: readOnly };
}
