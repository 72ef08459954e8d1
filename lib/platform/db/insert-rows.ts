import { escapeIdentifier } from "pg";
import { noSql, sql, type Sql } from "./client";
import { escapedJson } from "./escape";
import { Prisma } from "./generated/client";

type Models = Prisma.TypeMap["model"];

export type TableName = keyof Models;

export type RowOf<Table extends TableName> = Models[Table]["operations"] extends {
  createMany: { args: { data: infer Data } };
}
  ? Exclude<Data, unknown[]> & object
  : never;

/**
 * An INSERT, for rows in their thousands, on which `createMany` spends longer than Postgres does. They must all have
 * the same keys, and no bytes. `rest` follows its SELECT.
 */
export function insertRows<Table extends TableName>(
  table: Table,
  rows: RowOf<Table>[],
  rest: Sql = noSql,
): Sql {
  const name = Prisma.raw(escapeIdentifier(table));
  const keys = Object.keys(rows[0] ?? Prisma[`${table}ScalarFieldEnum`]);
  const columns = Prisma.raw(keys.map(escapeIdentifier).join(", "));
  return sql`INSERT INTO ${name} (${columns})
    SELECT ${columns} FROM json_populate_recordset(NULL::${name}, ${escapedJson(rows)}::json) ${rest}`;
}
