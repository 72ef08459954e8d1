import { Field, Input } from "../ui/field";

export type Provider = "offline" | "anthropic" | "openai";

interface ProviderDefaults {
  isSetUp: boolean;
  baseUrl: string;
  model: string;
}

export type Providers = Record<Exclude<Provider, "offline">, ProviderDefaults>;

export function ProviderChoice({
  providers,
  chosen,
  onChoose,
}: {
  providers: Providers;
  chosen: Provider;
  onChoose: (provider: Provider) => void;
}) {
  const choices: [Provider, string, string][] = [
    [
      "offline",
      "Rule-based drafts",
      "No model and no cost. Quotes the turn itself, and trains only once approved.",
    ],
    [
      "anthropic",
      "Anthropic",
      providers.anthropic.isSetUp
        ? "Set up in the environment."
        : "Set ANTHROPIC_API_KEY, and start Filmroom again.",
    ],
    ["openai", "OpenAI-compatible", "OpenAI, vLLM, llama.cpp, Ollama or OpenRouter."],
  ];
  return (
    <div role="radiogroup" aria-label="Provider" className="grid gap-2 sm:grid-cols-3">
      {choices.map(([provider, name, note]) => (
        <label
          key={provider}
          className="cursor-pointer rounded-lg border p-3 has-checked:border-accent has-checked:bg-accent-soft"
        >
          <span className="flex items-center gap-2 font-medium">
            <input
              type="radio"
              name="provider"
              className="accent-solid"
              checked={chosen === provider}
              onChange={() => onChoose(provider)}
            />
            {name}
          </span>
          <span className="mt-1 block text-xs text-muted">{note}</span>
        </label>
      ))}
    </div>
  );
}

export function ModelFields({
  provider,
  defaults,
}: {
  provider: keyof Providers;
  defaults: ProviderDefaults;
}) {
  const dollars = { type: "number", min: 0, step: "any" };
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Model">
          <Input name="model" required defaultValue={defaults.model} />
        </Field>
        {provider === "openai" && (
          <Field
            label="Base URL"
            hint="OPENAI_API_KEY is sent only to OpenAI, or to OPENAI_BASE_URL if that is set."
          >
            <Input
              name="baseUrl"
              type="url"
              required
              defaultValue={defaults.baseUrl}
              placeholder="http://localhost:8000/v1"
            />
          </Field>
        )}
      </div>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-5">
        <Field label="At most, turns">
          <Input name="limit" type="number" min={1} placeholder="All" />
        </Field>
        <Field label="At most, $">
          <Input name="maxCost" {...dollars} placeholder="No cap" />
        </Field>
        <Field label="$ a million in">
          <Input name="inputPrice" {...dollars} />
        </Field>
        <Field label="$ a million out">
          <Input name="outputPrice" {...dollars} />
        </Field>
        <Field label="Calls at once">
          <Input name="concurrency" type="number" min={1} max={256} defaultValue={8} />
        </Field>
      </div>
      <p className="text-xs text-muted">
        Token prices are known for Claude Sonnet. For any other model, give both to see its cost or to cap it.
      </p>
    </>
  );
}
