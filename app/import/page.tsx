import { ImportForm } from "@/components/import/import-form";
import { LabelFileForm } from "@/components/import/label-file-form";
import { OlderReadings } from "@/components/import/older-readings";
import { OutcomeReports } from "@/components/import/outcome-reports";
import { LoadExampleButtons } from "@/components/overview/example";
import { Page } from "@/components/ui/page";
import { summarizeReports } from "@/lib/import/outcomes/list-reports";
import { countReadByOlderReaders } from "@/lib/import/reread/start-reread";
import { listCollectionKinds } from "@/lib/turns/count-turns";
import { guardPage } from "../_server/person";

export const metadata = { title: "Import" };

export default async function ImportPage() {
  await guardPage("reviewer");
  const collections = (await listCollectionKinds()).filter(({ isExample, isMade }) => !isExample && !isMade);
  const older = await countReadByOlderReaders();
  return (
    <Page title="Import trajectories" width="narrow">
      {older > 0 && <OlderReadings count={older} />}
      <ImportForm collections={collections.map(({ name }) => name)} />
      <OutcomeReports reports={await summarizeReports()} />
      <LabelFileForm />
      <div className="flex flex-wrap items-center gap-2">
        <span className="text-muted">No runs to hand?</span>
        <LoadExampleButtons />
      </div>
    </Page>
  );
}
