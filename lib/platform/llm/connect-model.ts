import { FilmroomError } from "../errors";
import type { Model, ModelChoice } from "./model";
import { ModelError } from "./model-error";
import { endpointOf } from "./providers";

const TEST_TIMEOUT_MS = 60_000;

/** Loads an SDK only when it is needed, which keeps every other command quick to start. */
export async function connectModel(choice: ModelChoice, options?: { ownShell: boolean }): Promise<Model> {
  const endpoint = await endpointOf(choice, options);
  const connect =
    choice.provider === "anthropic"
      ? (await import("./anthropic")).anthropicModel
      : (await import("./openai")).openAiModel;
  return connect(choice.model, endpoint);
}

/** Makes one tiny call, and gives its seconds. A reply that is cut off still shows that the model answers. */
export async function testModel(choice: ModelChoice): Promise<number> {
  const model = await connectModel(choice);
  const [signal, startedAt] = [AbortSignal.timeout(TEST_TIMEOUT_MS), Date.now()];
  try {
    const reply = await model({ system: "Answer in one word.", prompt: "Say ready.", maxTokens: 16, signal });
    if ("problem" in reply && reply.outputTokens === 0) throw new FilmroomError("unavailable", reply.problem);
    return (Date.now() - startedAt) / 1000;
  } catch (error) {
    if (signal.aborted) throw new FilmroomError("unavailable", "The model did not answer within a minute.");
    throw error instanceof ModelError ? new FilmroomError("unavailable", error.message) : error;
  }
}
