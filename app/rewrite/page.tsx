import { RewriteForm } from "@/components/rewrite/rewrite-form";
import { SelectionFilters } from "@/components/trajectories/selection-filters";
import { Page } from "@/components/ui/page";
import { DEFAULT_ANTHROPIC_MODEL, providerSetup } from "@/lib/platform/llm/providers";
import { countOpenTurns } from "@/lib/rewrite/open-turns";
import { listCollections, listTeachers } from "@/lib/trajectory/count-turns";
import { selectionFrom, type Query } from "../_server/page-input";

export const metadata = { title: "Rewrite" };

export default async function RewritePage({ searchParams }: { searchParams: Promise<Query> }) {
  const selection = selectionFrom(await searchParams);
  const [open, collections, teachers] = await Promise.all([
    countOpenTurns(selection),
    listCollections(),
    listTeachers(selection),
  ]);
  const [anthropic, openai] = [providerSetup("anthropic"), providerSetup("openai")];
  const providers = {
    anthropic: { isSetUp: anthropic.isSetUp, baseUrl: anthropic.baseUrl, model: DEFAULT_ANTHROPIC_MODEL },
    openai: { isSetUp: openai.isSetUp, baseUrl: openai.isSetUp ? openai.baseUrl : "", model: "" },
  };
  return (
    <Page title="Rewrite turns" width="narrow">
      <RewriteForm selection={selection} open={open} providers={providers}>
        <SelectionFilters selection={selection} collections={collections} teachers={teachers} />
      </RewriteForm>
    </Page>
  );
}
