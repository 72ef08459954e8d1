// COPY in Postgres's binary format, which neither side has to escape or parse. Any thread can encode the rows.
import { once } from "node:events";
import { escapeIdentifier, Query, type Connection } from "pg";
import { z } from "zod";
import { withConnection } from "./connection";
import { escapedJson, escapeText } from "./escape";
import type { RowOf, TableName } from "./insert-rows";

/** By table and column: the name of a built-in type, or "text" for an enum, which is sent like text. */
export type ColumnTypes = Record<string, Record<string, string>>;

export interface EncodedRows {
  table: TableName;
  columns: string[];
  bytes: Uint8Array;
}

const typesSchema = z.array(z.object({ table: z.string(), types: z.record(z.string(), z.string()) }));

export async function loadColumnTypes(tables: TableName[]): Promise<ColumnTypes> {
  const { rows } = await withConnection((client) =>
    client.query(
      `SELECT name AS table, json_object_agg(a.attname, CASE t.typtype WHEN 'e' THEN 'text' ELSE t.typname END) AS types
      FROM unnest($1::text[]) name JOIN pg_attribute a ON a.attrelid = quote_ident(name)::regclass
      JOIN pg_type t ON t.oid = a.atttypid GROUP BY name`,
      [tables],
    ),
  );
  return Object.fromEntries(typesSchema.parse(rows).map(({ table, types }) => [table, types]));
}

const [NULL_LENGTH, TEXT_TYPE, JSONB_VERSION] = [-1, 25, "\x01"];

class RowWriter {
  private buffer = Buffer.allocUnsafeSlow(16 * 1024);
  private end = 0;

  /** Gives what was written, and starts again. */
  take(): Uint8Array {
    const bytes = new Uint8Array(this.buffer.subarray(0, this.end));
    this.end = 0;
    return bytes;
  }

  row(values: unknown[], types: string[]): void {
    this.end = this.reserve(2).writeInt16BE(values.length, this.end);
    for (const [at, type] of types.entries()) this.field(values[at], type);
  }

  private field(value: unknown, type: string): void {
    const start = this.integer(NULL_LENGTH);
    if (value === null || value === undefined) return;
    this.value(value, type);
    this.buffer.writeInt32BE(this.end - start, start - 4);
  }

  private value(value: unknown, type: string): void {
    if (type === "jsonb") this.text(JSONB_VERSION + escapedJson(value));
    else if (type === "text" && typeof value === "string") this.text(escapeText(value));
    else if (type === "int4" && Number.isInteger(value)) this.integer(Number(value));
    else if (type === "float8" && typeof value === "number")
      this.end = this.reserve(8).writeDoubleBE(value, this.end);
    else if (type === "bool" && typeof value === "boolean")
      this.end = this.reserve(1).writeUInt8(Number(value), this.end);
    else if (type === "bytea" && value instanceof Uint8Array) {
      this.reserve(value.length).set(value, this.end);
      this.end += value.length;
    } else if (type === "_text" && Array.isArray(value)) {
      // One dimension, no nulls, the items' type, their number, and the first index.
      for (const integer of [1, 0, TEXT_TYPE, value.length, 1]) this.integer(integer);
      for (const item of value) this.field(item, "text");
    } else throw new Error(`A ${typeof value} cannot be copied into a column of type ${type}.`);
  }

  private integer(value: number): number {
    return (this.end = this.reserve(4).writeInt32BE(value, this.end));
  }

  private text(text: string): void {
    this.end += this.reserve(3 * text.length).write(text, this.end);
  }

  private reserve(bytes: number): Buffer {
    if (this.end + bytes > this.buffer.length)
      this.buffer = Buffer.concat([this.buffer.subarray(0, this.end)], 2 * this.end + bytes);
    return this.buffer;
  }
}

/** The rows must all have the same keys. A column that they leave out gets its default. */
export function encodeRows<Table extends TableName>(
  table: Table,
  rows: RowOf<Table>[],
  columnTypes: ColumnTypes,
): EncodedRows {
  const columns = Object.keys(rows[0] ?? {});
  const types = columns.map((name) => columnTypes[table]?.[name] ?? `${name}, which ${table} lacks`);
  const writer = new RowWriter();
  for (const row of rows as Record<string, unknown>[])
    writer.row(
      columns.map((name) => row[name]),
      types,
    );
  return { table, columns, bytes: writer.take() };
}

const HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
const TRAILER = Buffer.from([0xff, 0xff]);

interface CopyConnection extends Connection {
  sendCopyFromChunk(chunk: Buffer): void;
  endCopyFrom(): void;
}

/**
 * Sends its data without waiting to be asked for it, which pg-copy-streams cannot. Several tables are then one
 * request, so the embedded database never waits on this process in the middle of a transaction.
 */
class CopyQuery extends Query {
  constructor(
    text: string,
    private readonly data: Buffer[],
  ) {
    super(text);
  }

  override submit = (connection: Connection): void => {
    Query.prototype.submit.call(this, connection);
    for (const bytes of this.data) {
      (connection as CopyConnection).sendCopyFromChunk(bytes);
      (connection as CopyConnection).endCopyFrom();
    }
  };

  handleCopyInResponse(): void {
    // The data is already on its way.
  }
}

/** Stores all of the rows or none, table by table in the order of `tables`. */
export async function copyRows(tables: readonly TableName[], parts: EncodedRows[]): Promise<void> {
  const copies = new Map<string, Uint8Array[]>();
  for (const name of tables)
    for (const { columns, bytes } of parts.filter(({ table, bytes }) => table === name && bytes.length > 0)) {
      const statement = `COPY ${escapeIdentifier(name)} (${columns.map(escapeIdentifier).join(", ")}) FROM STDIN BINARY`;
      copies.set(statement, [...(copies.get(statement) ?? []), bytes]);
    }
  if (copies.size === 0) return;
  const data = [...copies.values()].map((rows) => Buffer.concat([HEADER, ...rows, TRAILER]));
  await withConnection((client) =>
    once(client.query(new CopyQuery([...copies.keys()].join(";"), data)), "end"),
  );
}
