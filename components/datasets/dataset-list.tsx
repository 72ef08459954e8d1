import { parentLabel } from "@/lib/datasets/dataset-label";
import type { Dataset } from "@/lib/datasets/read-datasets";
import { formatCount } from "@/lib/platform/text/plural";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

export function DatasetList({ datasets }: { datasets: Dataset[] }) {
  return (
    <Card aria-label="Frozen datasets">
      <CardTitle title="Frozen" />
      <div className="max-h-64 overflow-y-auto">
        <Table
          label="Datasets"
          headings={["Dataset", "Frozen", "Words", "Student", "Weights", "Samples", "Trained turns"]}
        >
          {datasets.map(({ id, name, version, parentVersion, createdAt, settings, manifest }) => (
            <tr key={id} className="tabular-nums">
              <td>
                <Link className="wrap-break-word link" href={`/datasets/${id}`}>
                  {name}, version {version}
                </Link>
                {parentVersion && (
                  <span className="ml-2 text-muted">control of {parentLabel({ name, parentVersion })}</span>
                )}
              </td>
              <td>
                <Time at={createdAt} />
              </td>
              <td>{settings.target === "react" ? "Rewrites" : "Original"}</td>
              <td>{settings.tokenizer?.split("/")[1] ?? "–"}</td>
              <td className="capitalize">{settings.weights}</td>
              <td>{manifest ? formatCount(manifest.counts.samples) : "Not written"}</td>
              <td>{manifest && formatCount(manifest.counts.trainedTurns)}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Card>
  );
}
