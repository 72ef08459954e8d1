import { chunkOf, jsonLine, type Chunk } from "../../platform/line-files";
import { cutRun } from "../samples/cut/cut-run";
import type { Layout } from "../samples/cut/layout";
import { summaryOf, type CutSummary } from "../samples/cut/sample-stats";
import type { DatasetSettings } from "../settings";
import { studentIn } from "../student/tokenizers";

interface Request {
  json: string;
  settings: DatasetSettings;
  tokenizerFolder: string | null;
  windows?: Layout[];
}

/** One trajectory's part of a samples file. It takes and gives plain data, so that any thread can make it. */
export async function sampleLines({
  json,
  settings,
  tokenizerFolder,
  windows,
}: Request): Promise<{ chunk: Chunk; summary: CutSummary }> {
  const cut = cutRun(json, settings, await studentIn(tokenizerFolder), windows);
  return { chunk: chunkOf(cut.samples.map(jsonLine)), summary: summaryOf(cut) };
}
