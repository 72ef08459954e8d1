import { db } from "../../lib/platform/db/client";
import { RUN_PRESETS } from "../../lib/training/presets";
import { newRunSchema, startRun } from "../../lib/training/start-run";

/** A run that looks finished, for tests of what comes after training. */
export async function trainedRun(datasetId: string, protocol = "bash"): Promise<string> {
  const settings = { ...RUN_PRESETS["cpu-demo"].settings, model: "maker/blue" };
  const { id } = await startRun(newRunSchema.parse({ datasetId, preset: "cpu-demo", settings }), "command");
  const result = {
    protocol,
    device: "CPU",
    versions: {},
    serve: "",
    servedTokens: 32_768,
    samples: 1,
    evaluation: null,
  };
  await db().run.update({ where: { id }, data: { result, job: { update: { status: "done" } } } });
  return id;
}
