import type { SampleStats } from "../manifest";
import { cutAll } from "../samples/cut/cut-all";
import { SampleStatsCollector } from "../samples/cut/sample-stats";
import { viewOf, type SampleView } from "../samples/read-samples";
import type { DatasetSettings } from "../settings";
import { settingsFor } from "../student/student-settings";
import { studentNamed } from "../student/tokenizers";
import { countChoices, turnChoices } from "./turn-choices";

export interface DatasetPreview extends SampleStats {
  /** Counted before cutting into samples, which can only lower the number. */
  chosenTurns: number;
  failedCheckRuns: number;
  /** Unresolved or lost. */
  unsuccessfulRuns: number;
  /** Progress, in trajectories. The statistics cover those that are done. */
  done: number;
  total: number;
  /** The settings with what the student decides, once its files have been read. */
  chosen?: Pick<DatasetSettings, "maxTokens" | "reasoning" | "commands">;
  /** The first row, as the student will see it. */
  row?: SampleView;
}

const REPORT_EVERY_MS = 400;

/**
 * Yields the counts from one query first, and then statistics as the samples are cut. The last report is what
 * freezing would give.
 */
export async function* previewDataset(settings: DatasetSettings): AsyncGenerator<DatasetPreview> {
  const { trajectoryIds, trainedTurns, failedCheckRuns, unsuccessfulRuns, exclusions } = await countChoices(
    turnChoices(settings),
  );
  const collector = new SampleStatsCollector(settings, exclusions);
  let [done, reportedAt] = [0, Date.now()];
  const shown: Pick<DatasetPreview, "chosen" | "row"> = {};
  const report = (): DatasetPreview => ({
    ...collector.stats(),
    chosenTurns: trainedTurns,
    failedCheckRuns,
    unsuccessfulRuns,
    done,
    total: trajectoryIds.length,
    ...shown,
  });
  yield report();

  const student = await studentNamed(settings.tokenizer);
  const filled = settingsFor(student, settings);
  shown.chosen = { maxTokens: filled.maxTokens, reasoning: filled.reasoning, commands: filled.commands };
  const choicesOf = (ids: string[]) => turnChoices({ ...settings, selection: { ids } });
  for await (const samples of cutAll({
    choicesOf,
    trajectoryIds,
    settings: filled,
    student,
    collector,
  })) {
    shown.row ??= samples[0] && viewOf(samples[0], student);
    if (++done < trajectoryIds.length && Date.now() - reportedAt < REPORT_EVERY_MS) continue;
    yield report();
    reportedAt = Date.now();
  }
}
