import { Threads } from "../platform/threads";
import { jsonRowsOf } from "./export/export-rows";
import { sampleLines } from "./freeze/sample-lines";

export const DATASET_TASKS = { sampleLines, jsonRowsOf };

/** A dataset with a tokenizer gets no threads, since each would need its own copy, and a large one takes 200 MB. */
export const datasetThreads = (hasTokenizer: boolean): Threads<typeof DATASET_TASKS> =>
  new Threads("dataset", DATASET_TASKS, hasTokenizer ? 1 : undefined);
