// The small part of Postgres's wire protocol that the pooler needs.

export function message(type: string, body: Buffer = Buffer.alloc(0)): Buffer {
  const header = Buffer.alloc(5, type);
  header.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([header, body]);
}

export const typeOf = (bytes: Buffer): string => String.fromCharCode(bytes[0] ?? 0);

const READY_AND_IDLE = message("Z", Buffer.from("I"));

/** The reply to a client's start-up message. There is no password: the permissions of the socket's folder control access. */
export const STARTUP_REPLY = Buffer.concat([
  message("R", Buffer.alloc(4)),
  message("S", Buffer.from("client_encoding\0UTF8\0")),
  message("K", Buffer.alloc(8)),
  READY_AND_IDLE,
]);

export const SYNC = message("S");
export const query = (text: string): Buffer => message("Q", Buffer.from(`${text}\0`));

/** Whether this exchange leaves the backend outside any statement or transaction. */
export function leavesIdle(request: Buffer, reply: Buffer): boolean {
  return (
    ["S", "Q"].includes(typeOf(request)) && reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE)
  );
}

/** Cuts a client's bytes into whole messages. The first, its start-up message, has no type byte. */
export async function* clientMessages(socket: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let lengthAt = 0;
  let needed = 4;
  let chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of socket) {
    chunks.push(chunk);
    size += chunk.length;
    // Chunks are joined only once a message is complete, so a large message takes linear time.
    if (size < needed) continue;
    let rest = Buffer.concat(chunks);
    for (;;) {
      needed = rest.length < lengthAt + 4 ? lengthAt + 4 : lengthAt + Math.max(4, rest.readInt32BE(lengthAt));
      if (rest.length < needed) break;
      yield rest.subarray(0, needed);
      rest = rest.subarray(needed);
      lengthAt = 1;
    }
    chunks = [rest];
    size = rest.length;
  }
}

/**
 * Joins a query that copies into tables with the data that follows it. PGlite cannot wait for more input in the
 * middle of a statement, so the client must send that data unasked, as `copyRows` does.
 */
export async function* wholeRequests(messages: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const parts: Buffer[] = [];
  let openCopies = 0;
  for await (const part of messages) {
    if (typeOf(part) === "Q" && part.toString("latin1", 5, 10) === "COPY ")
      openCopies = part.toString("latin1").split(" FROM STDIN").length - 1;
    else if (typeOf(part) === "c") openCopies--;
    if (openCopies > 0) parts.push(part);
    else yield parts.length > 0 ? Buffer.concat([...parts.splice(0), part]) : part;
  }
}
