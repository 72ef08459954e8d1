import { setImmediate as nextTick } from "node:timers/promises";
import type { DatasetSettings } from "../../settings";
import type { Student } from "../../student/student";
import { readRuns, type ChoicesOf } from "../load/read-runs";
import type { Sample } from "../sample";
import { cutRun } from "./cut-run";
import { summaryOf, type SampleStatsCollector } from "./sample-stats";

interface CutOptions {
  choicesOf: ChoicesOf;
  trajectoryIds: string[];
  settings: DatasetSettings;
  student: Student;
  collector: SampleStatsCollector;
}

/** Each trajectory's samples, cut on this thread, for a caller that looks at them and may stop at any one. */
export async function* cutAll({
  choicesOf,
  trajectoryIds,
  settings,
  student,
  collector,
}: CutOptions): AsyncGenerator<Sample[]> {
  for await (const { id, json } of readRuns(trajectoryIds, choicesOf)) {
    const cut = cutRun(json, settings, student);
    collector.add(id, summaryOf(cut));
    yield cut.samples;
    // The web server has other requests to answer.
    await nextTick();
  }
}
