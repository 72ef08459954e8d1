import { judgeHandler } from "../checks/judge/run-judge";
import { plantHandler } from "../checks/planted/run-measurement";
import { recheckHandler } from "../checks/recheck";
import { askHandler } from "../curation/questions/run-ask";
import { datasetHandler } from "../datasets/freeze/run-dataset-job";
import { rereadHandler } from "../import/reread/run-reread";
import { importHandler } from "../import/run-import";
import { upgradeHandler } from "../import/upgrade/run-upgrade";
import type { JobHandler } from "../platform/jobs/job-type";
import { playHandler } from "../results/play/run-play";
import { trialHandler } from "../review/judge/run-trial";
import { rewriteHandler } from "../rewrite/job/run-rewrite";
import { pilotHandler } from "../rewrite/pilot/run-pilot";
import { trainHandler } from "../training/run-train-job";
import { indexHandler } from "../trajectory/search/index-job";
import type { JobKind } from "./jobs";
import { rescoreHandler } from "./rescore-job";

// Listed apart from the job types, so that the web server does not load the handlers.
const HANDLERS: { [Kind in JobKind]: JobHandler<Kind> } = {
  import: importHandler,
  reread: rereadHandler,
  upgrade: upgradeHandler,
  index: indexHandler,
  rescore: rescoreHandler,
  rewrite: rewriteHandler,
  pilot: pilotHandler,
  check: recheckHandler,
  judge: judgeHandler,
  "judge-trial": trialHandler,
  plant: plantHandler,
  ask: askHandler,
  dataset: datasetHandler,
  train: trainHandler,
  play: playHandler,
};

export const JOB_HANDLERS: JobHandler[] = Object.values(HANDLERS);
