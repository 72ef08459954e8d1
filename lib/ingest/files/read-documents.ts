import { createReadStream } from "node:fs";
import { LIMITS, formatBytes } from "../limits";
import type { InputFile } from "./input-file";
import { jsonRecords, type JsonRecord, type ParsedRecord } from "./json-records";

export type Reading = { line: number; document: unknown } | { line?: number; problem: string };

const JSON_NAME = /\.(json|jsonl|ndjson|traj)$/i;
const TRAJECTORY_NAME = /traj[^/]*\.(json|jsonl)$|\.traj$/i;

export function recordsOf(file: InputFile): AsyncIterable<JsonRecord> {
  return jsonRecords(createReadStream(file.location, { highWaterMark: 256 * 1024 }));
}

/**
 * The documents in a file that `recognises` accepts, and what is wrong with the rest of it. A file that yields nothing
 * was not meant as a trajectory, such as a log that lies beside them.
 */
export async function* readDocuments(
  file: InputFile,
  recognises: (document: unknown) => boolean,
): AsyncGenerator<Reading> {
  const mustBeJson = file.named || JSON_NAME.test(file.path);
  let recognised = false;
  let strangers: ParsedRecord[] = [];
  let strangersSize = 0;

  for await (const record of recordsOf(file)) {
    if ("problem" in record) {
      if (!recognised && !mustBeJson) return;
      yield record;
      if (!recognised && strangers.length === 0 && !JSON_NAME.test(file.path)) return;
    } else if (recognises(record.value)) {
      recognised = true;
      yield { line: record.line, document: record.value };
    } else {
      strangers.push(record);
      strangersSize += record.size;
      if (strangersSize > LIMITS.recordBytes) {
        yield { problem: `No trajectory in its first ${formatBytes(LIMITS.recordBytes)}.` };
        return;
      }
    }
    if (recognised) {
      for (const { line } of strangers)
        yield { line, problem: "this row is in no format that Filmroom reads" };
      [strangers, strangersSize] = [[], 0];
    }
  }
  if (strangers.length > 0 && (file.named || TRAJECTORY_NAME.test(file.path))) {
    yield { problem: "This is JSON, but in no format that Filmroom reads." };
  }
}
