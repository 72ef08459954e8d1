import { lenient, ordinalParameter, orNotFound, selectionFrom, type Query } from "@/app/_server/page-input";
import { RecipeForm } from "@/components/rewrite/recipe-form";
import { Page } from "@/components/ui/page";
import { REASONING_EFFORTS } from "@/lib/platform/llm/model";
import { DEFAULT_ANTHROPIC_MODEL, listProviders } from "@/lib/platform/llm/providers";
import { getRecipe, recipeLabel, completeSettings, newRecipeSchema } from "@/lib/recipes/recipes";
import { guardPage } from "../../_server/person";

export const metadata = { title: "Recipe" };

export default async function RecipePage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("admin");
  const query = await searchParams;
  const id = lenient(ordinalParameter, query.from);
  const [from, providers] = await Promise.all([id ? orNotFound(getRecipe({ id })) : null, listProviders()]);
  const kind = from?.kind ?? (query.kind === "judge" ? "judge" : "writer");
  const provider = providers.find(({ isUsable }) => isUsable)?.provider ?? "openai";
  const defaults = completeSettings(
    newRecipeSchema
      .omit({ name: true })
      .parse({ kind, settings: { provider, model: DEFAULT_ANTHROPIC_MODEL } }),
  );
  const start = from ?? {
    ...defaults,
    kind,
    name: kind === "judge" ? "judge" : "default",
    model: provider === "anthropic" ? defaults.model : "",
    // Saving fills in the list price of whichever model is chosen.
    price: undefined,
  };
  const back = {
    path: query.back === "checks" ? "/checks" : "/rewrite",
    parameters: {
      ...selectionFrom(query),
      recipe: lenient(ordinalParameter, query.recipe),
      judge: lenient(ordinalParameter, query.judge),
    },
  };
  const newTitle = kind === "judge" ? "New judge" : "New recipe";
  return (
    <Page title={from ? `A new version of ${recipeLabel(from)}` : newTitle} width="narrow">
      <RecipeForm key={from?.id ?? kind} {...{ start, providers, back }} efforts={REASONING_EFFORTS} />
    </Page>
  );
}
