import { userInfo } from "node:os";
import path from "node:path";
import { z } from "zod";
import { parseInput } from "./errors";

const unsetIfBlank = (value: unknown): unknown => (value === "" ? undefined : value);
const text = z.preprocess(unsetIfBlank, z.string().optional());
const url = (protocol: RegExp, error: string) =>
  z.preprocess(unsetIfBlank, z.url({ protocol, error }).optional());

const environmentSchema = z.object({
  FILMROOM_HOME: text,
  FILMROOM_URL: url(/^https?$/, "must be an http or https address").refine(
    (address) => !address || new URL(address).pathname === "/",
    "must have no path: give Filmroom a host name or a port of its own",
  ),
  /** Set by `serve` for its web server. */
  FILMROOM_LISTENS_ON: text,
  FILMROOM_REVIEWER: text,
  FILMROOM_PYTHON: text,
  FILMROOM_CODECLASH: text,
  VLLM_API_KEY: text,
  HOSTED_VLLM_API_KEY: text,
  OPPONENT_API_KEY: text,
  FILMROOM_RAY_ADDRESS: url(/^https?$/, "must be an http or https address"),
  RAY_AUTH_TOKEN: text,
  DATABASE_URL: z.preprocess(
    unsetIfBlank,
    z
      .string()
      .regex(/^postgres(ql)?:\/\//, "must look like postgresql://user:password@host/database")
      .optional(),
  ),
  ANTHROPIC_API_KEY: text,
  ANTHROPIC_BASE_URL: url(/^https?$/, "must be an http or https address"),
  HF_ENDPOINT: url(/^https?$/, "must be an http or https address"),
  HF_TOKEN: text,
  OPENAI_API_KEY: text,
  OPENAI_BASE_URL: url(/^https?$/, "must be an http or https address"),
});

export function environment(): z.output<typeof environmentSchema> {
  return parseInput(environmentSchema, process.env);
}

/** The environment without the named secrets, for a child process that does not need them. */
export function environmentWithout(...names: string[]): NodeJS.ProcessEnv {
  return { ...process.env, ...Object.fromEntries(names.map((name) => [name, undefined])) };
}

/** A path inside the data folder. */
export function homePath(...parts: string[]): string {
  return path.resolve(/* turbopackIgnore: true */ environment().FILMROOM_HOME ?? ".filmroom", ...parts);
}

/** The author of a command's verdicts, and with no accounts, of a browser's too. */
export function reviewerName(): string {
  try {
    return environment().FILMROOM_REVIEWER ?? userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return "reviewer";
  }
}
