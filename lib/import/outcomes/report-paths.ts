// What the paths of reports and runs say about which belong together.
import path from "node:path/posix";

/** Folders that sort files by their kind, and not by whose they are. */
const PLAIN_FOLDER =
  /^(.*\*.*|agent|logs?|trajs?|trajectories|runs?|outputs?|outcomes|results?|(sb-cli-|local-eval-)?reports?|eval(s|uation|[-_]outputs)?)$/i;
/** Where SWE-bench's harness writes each task's report. */
const HARNESS_LOGS = /(?:^|\/)run_evaluation\/([^/]+)\/([^/]+)\/\*\/[^/]+$/;
const MIN_RUN_ID = 6;

/** Of the same length, which İ alone would not keep. */
const lowered = (text: string): string => text.replace(/[^İ]+/g, (part) => part.toLowerCase());

/** The path with a * for the task's id, which is then the same for all the files of one attempt. */
export function withoutTask(file: string, task: string): string {
  // No pattern, since compiling one for each run took most of the time of matching a large report.
  const [text, id] = [lowered(file), lowered(task)];
  let [result, from] = ["", 0];
  for (let at = id ? text.indexOf(id) : -1; at >= 0; at = text.indexOf(id, Math.max(at + 1, from))) {
    if (/[a-z\d]/.test(text.charAt(at - 1) + text.charAt(at + id.length))) continue;
    result += `${file.slice(from, at)}*`;
    from = at + id.length;
  }
  return result + file.slice(from);
}

/** The folder of the attempt that a file belongs to: `a` for both `a/logs/x/report.json` and `a/trajs/x.traj`. */
export function attemptFolder(pattern: string): string {
  let folder = path.dirname(pattern.replace(HARNESS_LOGS, "/report.json"));
  while (PLAIN_FOLDER.test(path.basename(folder))) folder = path.dirname(folder);
  return folder;
}

export const isInside = (file: string, folder: string): boolean =>
  folder === "." ? !path.isAbsolute(file) : file.startsWith(folder.replace(/\/?$/, "/"));

/** The harness names its files after the model and the run's id, and sb-cli after the run's id. */
export function namesIn(pattern: string, format: string): { model?: string; runId?: string } {
  const stem = path.basename(pattern).replace(/\.json(\.gz)?$/i, "");
  const [, loggedRun, loggedModel] = HARNESS_LOGS.exec(pattern) ?? [];
  const [, model = loggedModel, id = loggedRun] =
    format === "swe-bench" ? (/^(.+)\.([^.]+)$/.exec(stem) ?? []) : [];
  const runId = id ?? stem.split("__").at(-1) ?? "";
  // Without a digit it is a word such as "report", which any run's path may have.
  return { model, runId: runId.length >= MIN_RUN_ID && /\d/.test(runId) ? runId : undefined };
}

const RELEASE = String.raw`(?:[-_@](?:preview|latest|\d{8}|\d{4}-\d\d-\d\d))*`;

/** Whether a file name or a label names this model, and not a relative such as its `-mini` or a fine-tune. */
export function namesModel(text: string, model: string): boolean {
  // As SWE-bench's harness writes it, whatever characters it has.
  if (text === model.replaceAll("/", "__")) return true;
  const bare = path.basename(model).replace(new RegExp(`${RELEASE}$`, "i"), "");
  const words = bare.match(/[a-z]+|\d+/gi)?.join("[-_.: ]?");
  const end = String.raw`(?:$|/|__|\.(?!\d{1,2}[a-z]?\b)|[-_](?:run|eval|report|results?))`;
  return !!words && new RegExp(`(?:^|[/_.])${words}${RELEASE}${end}`, "i").test(text);
}

const FAMILY =
  /(?<![a-z])(claude|gpt|gemini|gemma|qwen|deepseek|llama|mistral|devstral|kimi|glm|grok|minimax)(?![a-z])/gi;

export const familiesIn = (text: string): string[] => text.toLowerCase().match(FAMILY) ?? [];
