import type { DatasetSettings } from "../../settings";
import type { Student } from "../../student/student";
import { arranged } from "../../student/student-settings";
import { fullSampleOf, type Masking } from "../load/full-sample";
import { parseRun } from "../load/stored-run";
import { cutControl } from "./cut-control";
import { cutTrajectory, type Cut } from "./cut-trajectory";
import { divideCut } from "./divide-cut";
import type { Layout } from "./layout";

/**
 * The one path from a stored trajectory to its samples, for a preview and for a frozen dataset alike. A control is
 * given the `windows` of the dataset that it matches.
 */
export function cutRun(
  json: string,
  settings: DatasetSettings,
  student: Student,
  windows?: Layout[],
): Cut & Masking {
  const { cuttable, masking, secretTurns } = fullSampleOf(parseRun(json), settings);
  const whole = arranged(cuttable, settings);
  const undivided = windows ? cutControl(whole, windows, student) : cutTrajectory(whole, settings, student);
  const cut = divideCut(undivided, student);
  for (const index of secretTurns) cut.dropped.set(index, "secret");
  return { ...cut, ...masking };
}
