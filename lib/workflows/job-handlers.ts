import { rescoreHandler } from "../behavior/rescore-job";
import { judgeHandler } from "../checks/judge/run-judge";
import { recheckHandler } from "../checks/recheck";
import { datasetHandler } from "../datasets/run-dataset-job";
import type { JobHandler } from "../platform/jobs/job-type";
import { pilotHandler } from "../rewrite/run-pilot";
import { rewriteHandler } from "../rewrite/run-rewrite";
import { trainHandler } from "../training/run-train-job";
import { importHandler } from "./run-import";
import { playHandler } from "./run-play";

export const JOB_HANDLERS: JobHandler[] = [
  importHandler,
  rescoreHandler,
  rewriteHandler,
  pilotHandler,
  recheckHandler,
  judgeHandler,
  datasetHandler,
  trainHandler,
  playHandler,
];
