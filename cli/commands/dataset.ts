import { Option, type Command } from "commander";
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { overlapOf } from "@/lib/curation/hold-outs/dataset-overlap";
import { changeSettings } from "@/lib/datasets/change-settings";
import { datasetLabel, parentLabel } from "@/lib/datasets/dataset-label";
import { EXCLUSION_NAMES } from "@/lib/datasets/exclusions";
import { datasetJob } from "@/lib/datasets/freeze/dataset-jobs";
import { freezeControl } from "@/lib/datasets/freeze/freeze-control";
import { freezeDataset } from "@/lib/datasets/freeze/freeze-dataset";
import { PRESET_NAMES, type PresetName } from "@/lib/datasets/presets";
import { getDataset } from "@/lib/datasets/read-datasets";
import { splitWarning } from "@/lib/datasets/samples/split-warning";
import {
  COMMAND_FORMS,
  datasetNameSchema,
  datasetSettingsSchema,
  INCLUDES,
  OVERLAPS,
  REASONING_PLACES,
  TARGETS,
  WEIGHTS,
} from "@/lib/datasets/settings";
import { STUDENTS } from "@/lib/datasets/student/students";
import { addTokenizerFolder } from "@/lib/datasets/student/tokenizers";
import { describeError, FilmroomError, parseInput } from "@/lib/platform/errors";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { decodeText } from "@/lib/platform/text/encoding";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { deleteDataset, planDatasetDeletion } from "@/lib/workflows/deletion/delete-dataset";
import { collectionOption, number, ordinal, parsedBy, teacherOption, whereOption } from "../options";
import { print, warn } from "../output";
import { DRY_RUN, printDeletion } from "../print-deletion";
import { runHere, withDatabase, withQuery } from "../run";

interface Options {
  collection?: string;
  teacher?: string;
  where?: string;
  student?: string;
  tokenizer?: string;
  systemPrompt?: string;
  maxTokens?: number | "none";
  preset?: PresetName;
  from?: string;
  fromVersion?: number;
}

export function dataset(program: Command): void {
  const group = program.command("dataset").description("work with datasets");
  group
    .command("create")
    .description("freeze a dataset; the same name again makes its next version")
    .argument("<name>", "what to call it", parsedBy(datasetNameSchema))
    .option("--from <name>", "start from this dataset's settings and selection; other options change them")
    .option("--from-version <n>", "default: its latest", ordinal)
    .addOption(collectionOption())
    .addOption(teacherOption())
    .addOption(whereOption())
    .addOption(new Option("--preset <name>", "settings to start from (default: whole)").choices(PRESET_NAMES))
    .addOption(new Option("--target <target>", "the text to train on (default: react)").choices(TARGETS))
    .addOption(
      new Option(
        "--include <turns>",
        "which turns carry loss (default: approved for react, all for original)",
      ).choices(INCLUDES),
    )
    .addOption(new Option("--weights <weights>", "of samples (default: uniform)").choices(WEIGHTS))
    .option(
      "--window <k>",
      "cut windows of k turns, by the paper's rules, in place of whole trajectories",
      number,
    )
    .option("--stride <s>", "turns between the starts of windows (default: 3)", number)
    .addOption(
      new Option(
        "--overlap <how>",
        "train a turn in each window that holds it, or once (default: each)",
      ).choices(OVERLAPS),
    )
    .addOption(
      new Option(
        "--student <model>",
        `the model to train: a Hub id, a folder, or ${STUDENTS.map(({ name }) => name).join(", ")}`,
      ).conflicts("tokenizer"),
    )
    .option(
      "--tokenizer <hub id or folder>",
      "only a tokenizer and template; with neither, tokens are estimated",
    )
    .addOption(
      new Option(
        "--reasoning <place>",
        "in the reply or in the think block (default: think if the student has one)",
      ).choices(REASONING_PLACES),
    )
    .addOption(
      new Option(
        "--commands <form>",
        "of commands (default: source, or fenced if the student cannot call tools)",
      ).choices(COMMAND_FORMS),
    )
    .option("--system-prompt <file>", "in place of each trajectory's own")
    .option("--max-tokens <n>", "in a sample, or none (default: 32000; with --window, none)", (text) =>
      text === "none" ? text : number(text),
    )
    .option("--validation <fraction>", "share of tournaments or tasks set aside (default: 0.1)", number)
    .option("--seed <n>", "of that split (default: 0)", number)
    .option("--filter-approvals", "count the approval of a whole filter as an approval")
    .option("--skip-failed-check", "leave out trajectories that submitted on a failed check")
    .option("--keep-invalid", "keep rounds whose submission was invalid")
    .option("--skip-unsuccessful", "leave out trajectories that are unresolved or lost")
    .option("--skip-mixed", "leave out samples that mix rewrites and original words")
    .option("--skip-answers", "give closing answers no loss")
    .option("--keep-suspect", "keep trajectories that edited existing tests or looked up their fix")
    .option("--keep-failed", "train on commands that failed by mistake")
    .option("--keep-loops", "train on a loop's repeats")
    .option("--keep-source-masked", "train on replies that their source masks")
    .option("--keep-unshown", "train on a turn even where its sample does not show what it relies on")
    .option("--keep-secrets", "do not mask likely keys and tokens")
    .action(async (name: string, { collection, teacher, where, from, fromVersion, ...options }: Options) => {
      if (fromVersion && from === undefined)
        throw new FilmroomError("invalid", "--from-version needs --from.");
      const selection = { collection, teacher, where };
      const given = withoutUndefined({
        ...options,
        maxTokens: options.maxTokens === "none" ? null : options.maxTokens,
        selection: Object.values(selection).some((value) => value !== undefined) ? selection : undefined,
        student: await storedName(options.student),
        tokenizer: await storedName(options.tokenizer),
        systemPrompt: options.systemPrompt && (await readPrompt(options.systemPrompt)),
      });
      await withQuery(where, async () => {
        const earlier = from === undefined ? null : await getDataset({ name: from, version: fromVersion });
        const settings = parseInput(
          datasetSettingsSchema,
          earlier ? changeSettings(earlier.settings, given) : given,
        );
        await finish(await freezeDataset(name, settings, { runner: "command" }));
      });
    });

  group
    .command("control")
    .description("freeze NAME-control: the same samples in the teacher's original words")
    .argument("<name>", "a dataset of rewrites")
    .option("--dataset-version <n>", "default: the latest", ordinal)
    .action((name: string, { datasetVersion }: { datasetVersion?: number }) =>
      withDatabase(async () =>
        finish(
          await freezeControl(await getDataset({ name, version: datasetVersion }), { runner: "command" }),
        ),
      ),
    );

  group
    .command("delete")
    .description("delete one version, with its samples and stored exports")
    .argument("<name>", "the dataset")
    .option("--dataset-version <n>", "default: the latest", ordinal)
    .option(...DRY_RUN)
    .action((name: string, { datasetVersion, dryRun }: { datasetVersion?: number; dryRun?: boolean }) =>
      withDatabase(async () => {
        const found = await getDataset({ name, version: datasetVersion });
        const plan = await (dryRun ? planDatasetDeletion(found.id) : deleteDataset(found));
        printDeletion(datasetLabel(found), { name, version: found.version }, plan, !dryRun);
      }),
    );
}

function withoutUndefined<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== undefined),
  ) as Partial<Values>;
}

/** A folder's tokenizer is copied into the data folder, and named there. */
async function storedName(model: string | undefined): Promise<string | undefined> {
  return model && statSync(model, { throwIfNoEntry: false })?.isDirectory()
    ? addTokenizerFolder(model)
    : model;
}

async function readPrompt(file: string): Promise<string> {
  const bytes = await readFile(file).catch((cause: unknown) => {
    throw new FilmroomError("invalid", `The system prompt's file cannot be read: ${describeError(cause)}`, {
      cause,
    });
  });
  return decodeText(bytes).replaceAll("\r\n", "\n");
}

/** With no job, the dataset is a control that was frozen earlier. */
async function finish({ id, jobId }: { id: string; jobId: string | null }): Promise<void> {
  if (jobId) {
    await runHere(jobId, "Freezing trajectories");
    await jobResult(datasetJob, jobId);
  } else {
    const overlap = await overlapOf(id);
    if (overlap) warn(overlap.warning);
  }
  const { name, version, parentVersion, settings, manifest } = await getDataset({ id });
  const { counts, exclusions = [] } = manifest ?? {};
  for (const { reason, turns } of exclusions)
    warn(`No loss on ${plural(turns, "turn")}: ${EXCLUSION_NAMES[reason]}.`);
  if (counts?.mixedSamples)
    warn(
      `Samples that mix rewrites and original words: ${formatCount(counts.mixedSamples)} of ${formatCount(counts.samples)}. --skip-mixed leaves them out.`,
    );
  const warning = counts && splitWarning(counts, settings.validation);
  if (warning) warn(warning);
  const excluded = Object.fromEntries(exclusions.map(({ reason, turns }) => [reason, turns]));
  const matches = parentVersion ? `, the control of ${parentLabel({ name, parentVersion })}` : "";
  print(
    { name, version, parentVersion: parentVersion ?? undefined, ...counts, excluded },
    () =>
      `${jobId ? "Froze" : "Already frozen:"} "${name}", version ${version}${matches}: ${plural(counts?.samples ?? 0, "sample")}.`,
  );
}
