import { RewriteForm } from "@/components/rewrite/rewrite-form";
import { SelectionFilters } from "@/components/trajectories/selection-filters";
import { Page } from "@/components/ui/page";
import { DEFAULT_ANTHROPIC_MODEL, providerSetup } from "@/lib/platform/llm/providers";
import { countOpenTurns } from "@/lib/rewrite/open-turns";
import { listFacets } from "@/lib/trajectory/facets";
import { selectionFrom, type Query } from "../_server/page-input";

export const metadata = { title: "Rewrite" };

export default async function RewritePage({ searchParams }: { searchParams: Promise<Query> }) {
  const selection = selectionFrom(await searchParams);
  const [open, facets] = await Promise.all([countOpenTurns(selection), listFacets(selection)]);
  const [anthropic, openai] = [providerSetup("anthropic"), providerSetup("openai")];
  const providers = {
    anthropic: { isSetUp: anthropic.isSetUp, baseUrl: anthropic.baseUrl, model: DEFAULT_ANTHROPIC_MODEL },
    openai: { isSetUp: openai.isSetUp, baseUrl: openai.isSetUp ? openai.baseUrl : "", model: "" },
  };
  return (
    <Page title="Rewrite turns" width="narrow">
      <RewriteForm selection={selection} open={open} providers={providers}>
        <SelectionFilters selection={selection} facets={facets} />
      </RewriteForm>
    </Page>
  );
}
