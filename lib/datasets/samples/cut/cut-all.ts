import type { DatasetSettings } from "../../settings";
import type { Student } from "../../student/student";
import { arranged } from "../../student/student-settings";
import { cutControl } from "./cut-control";
import { cutTrajectory, type Cut } from "./cut-trajectory";
import { divideCut } from "./divide-cut";
import { fullSampleOf } from "./full-sample";
import type { Layout } from "./layout";
import type { SampleStatsCollector } from "./sample-stats";
import { parseRun, readRuns, type ChoicesOf } from "./stored-runs";

interface CutOptions {
  choicesOf: ChoicesOf;
  trajectoryIds: string[];
  settings: DatasetSettings;
  student: Student;
  collector: SampleStatsCollector;
  givenWindows?: Map<string, Layout[]>;
}

/** The one path from choices to samples, for a preview and for a frozen dataset alike. */
export async function* cutAll({
  choicesOf,
  trajectoryIds,
  settings,
  student,
  collector,
  givenWindows,
}: CutOptions): AsyncGenerator<Cut & { trajectoryId: string }> {
  for await (const batch of readRuns(trajectoryIds, choicesOf))
    for (const json of batch) {
      const { cuttable, masking, secretTurns } = fullSampleOf(parseRun(json), settings);
      const trajectoryId = cuttable.trajectory;
      const whole = arranged(cuttable, settings);
      const undivided = givenWindows
        ? cutControl(whole, givenWindows.get(trajectoryId) ?? [], student)
        : cutTrajectory(whole, settings, student);
      const cut = divideCut(undivided, student);
      for (const index of secretTurns) cut.dropped.set(index, "secret");
      collector.add(trajectoryId, { ...cut, ...masking });
      yield { ...cut, trajectoryId };
    }
}
