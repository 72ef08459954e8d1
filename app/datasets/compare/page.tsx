import { z } from "zod";
import { lenient, orNotFound, type Query } from "@/app/_server/page-input";
import { TurnGroups } from "@/components/datasets/turn-groups";
import { Badge } from "@/components/ui/badge";
import { Card, CardTitle } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Page } from "@/components/ui/page";
import { Table } from "@/components/ui/table";
import { compareTurns, titlesIn } from "@/lib/datasets/compare-datasets";
import { datasetLabel } from "@/lib/datasets/dataset-label";
import { contentFacts, settingFacts } from "@/lib/datasets/describe-dataset";
import { getDataset } from "@/lib/datasets/read-datasets";
import { guardPage } from "../../_server/person";

export const metadata = { title: "Compare datasets" };

export default async function ComparePage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const query = await searchParams;
  const load = (id: unknown) => orNotFound(getDataset({ id: lenient(z.uuid(), id) ?? "" }));
  const [one, other] = await Promise.all([load(query.a), load(query.b)]);
  const pair = one.createdAt <= other.createdAt ? ([one, other] as const) : ([other, one] as const);
  const [before, after] = pair.map(
    ({ settings, manifest }) =>
      new Map([...settingFacts(settings), ...(manifest ? contentFacts(manifest, settings) : [])]),
  );
  const groups = await compareTurns(pair[0].id, pair[1].id);
  const names = pair.map((dataset) => (
    <Link key={dataset.id} className="link" href={`/datasets/${dataset.id}`}>
      {datasetLabel(dataset)}
    </Link>
  ));
  return (
    <Page title="Compare datasets">
      <Card aria-label="Trained turns">
        <CardTitle title="Trained turns">
          From {names[0]} to {names[1]}
        </CardTitle>
        <TurnGroups groups={groups} titles={await titlesIn(groups)} />
      </Card>
      <Card>
        <CardTitle title="Settings and contents" />
        <Table label="Settings and contents" headings={["Fact", ...names]}>
          {[...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].map((label) => {
            const differs = before?.get(label) !== after?.get(label);
            return (
              <tr key={label} className={differs ? "" : "text-muted"}>
                <th scope="row" className="font-normal whitespace-nowrap">
                  {label} {differs && <Badge tone="warn">Differs</Badge>}
                </th>
                <td className="wrap-anywhere">{before?.get(label) ?? "–"}</td>
                <td className="wrap-anywhere">{after?.get(label) ?? "–"}</td>
              </tr>
            );
          })}
        </Table>
      </Card>
    </Page>
  );
}
