import type { Model, ModelChoice } from "./model";
import { endpointOf } from "./providers";

/** Loads an SDK only when it is needed, which keeps every other command quick to start. */
export async function connectModel(choice: ModelChoice): Promise<Model> {
  const { baseUrl, key } = endpointOf(choice);
  const connect =
    choice.provider === "anthropic"
      ? (await import("./anthropic")).anthropicModel
      : (await import("./openai")).openAiModel;
  return connect(choice.model, baseUrl, key);
}
