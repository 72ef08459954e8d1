import { jsonRowsOf } from "./export/export-rows";
import { sampleLines } from "./freeze/sample-lines";

/** What a dataset's threads can do. None of it reaches the database. */
export const THREAD_TASKS = { sampleLines, jsonRowsOf };
