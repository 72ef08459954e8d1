import { z } from "zod";
import { environment } from "../../platform/config";
import { describeError, FilmroomError } from "../../platform/errors";
import { optional, positiveInteger } from "../../platform/json";
import type { TrainingRun } from "../../training/read-runs";
import { servedName } from "../tournaments/lineage";
import type { PlayRequest } from "./request";

const TIMEOUT_MS = 30_000;

export interface Player {
  name: string;
  model: string;
  /** Of its server. A hosted model has none. */
  address?: string;
}

export function playersOf(
  run: TrainingRun,
  { address, opponent, opponentAddress }: PlayRequest,
): [Player, Player] {
  const student = { name: "student", model: servedName(run.id), address };
  if (opponent === "base") return [student, { name: "base", model: run.settings.model, address }];
  if (opponent === "self") return [student, { ...student, name: "opponent" }];
  return [student, { name: "opponent", model: opponent, address: opponentAddress }];
}

/**
 * Checks that each server answers, takes its key and has its model, which CodeClash would find out only after building
 * its image and playing round 0. Gives the shortest context that they serve.
 */
export async function checkServers(run: TrainingRun, request: PlayRequest): Promise<number | undefined> {
  const [student, opponent] = playersOf(run, request);
  const { VLLM_API_KEY, HOSTED_VLLM_API_KEY, OPPONENT_API_KEY } = environment();
  const own = { variable: "VLLM_API_KEY", value: VLLM_API_KEY ?? HOSTED_VLLM_API_KEY };
  const other = { variable: "OPPONENT_API_KEY", value: OPPONENT_API_KEY };
  const lengths = [(await servedLength(student, own)) ?? run.result?.servedTokens];
  if (opponent.address)
    lengths.push(await servedLength(opponent, opponent.address === student.address ? own : other));
  const known = lengths.filter((length) => length !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}

const modelsSchema = z.object({
  data: z.array(
    z.object({ id: z.string(), parent: optional(z.string()), max_model_len: optional(positiveInteger) }),
  ),
});

async function servedLength(
  { name, model, address }: Player,
  { variable, value }: { variable: string; value?: string },
): Promise<number | undefined> {
  const refusal = (cause: string, remedy: string) =>
    new FilmroomError(
      "unavailable",
      `The ${name === "student" ? "adapter" : name} is not served at ${address}: ${cause}. ${remedy}`,
    );
  const serveIt =
    name === "opponent"
      ? "Check its name and address."
      : "Serve it with the command on its training run's page.";
  const setKey = `Set ${variable} to the server's key, in Filmroom's environment.`;
  const key = value?.trim();
  // The error for a bad header would quote it.
  if (key && /[^ -~]/.test(key)) throw refusal(`${variable} has a character that no key can have`, setKey);

  const response = await fetch(`${address}/models`, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
    redirect: "error",
  }).catch((error: unknown) => {
    throw refusal(describeError(error instanceof Error ? (error.cause ?? error) : error), serveIt);
  });
  const models = modelsSchema.safeParse(await response.json().catch(() => null)).data?.data;
  if (response.status === 401 || response.status === 403)
    throw refusal(key ? `it refuses the key in ${variable}` : "it wants a key", setKey);
  if (!models)
    throw refusal(
      `it answers ${response.status}, with no list of models`,
      "Its address usually ends in /v1.",
    );
  const listed = models.find(({ id }) => id === model);
  if (!listed) throw refusal(`it does not list ${model}`, serveIt);
  // vLLM gives the length only for an adapter's base.
  return listed.max_model_len ?? models.find(({ id }) => id === listed.parent)?.max_model_len ?? undefined;
}
