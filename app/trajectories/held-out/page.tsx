import type { ComponentProps } from "react";
import { ReleaseButton, RepositoryForm, TaskListForm } from "@/components/curation/hold-out-forms";
import { href } from "@/components/helpers/href";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardTitle } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { Table } from "@/components/ui/table";
import { listHoldOuts } from "@/lib/curation/hold-outs/held-out-lists";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { formatTerm, termFor } from "@/lib/trajectory/selection/query";
import { guardPage } from "../../_server/person";

export const metadata = { title: "Held out" };

const RELEASE = <span className="sr-only">Release</span>;

export default async function HeldOutPage() {
  await guardPage("viewer");
  const { trajectories, lists, repositories, datasets } = await listHoldOuts();
  const all = (
    <ButtonLink href={href("/trajectories", { where: "is:held-out" })}>
      Show {plural(trajectories, "held-out trajectory")}
    </ButtonLink>
  );
  return (
    <Page
      title="Held out"
      width="narrow"
      actions={
        <>
          {trajectories > 0 && all}
          <ButtonLink href="/trajectories">Back to trajectories</ButtonLink>
        </>
      }
    >
      <p className="text-muted">
        Hold out what you will evaluate on. Every run of these tasks and repositories stays out of new
        datasets, even one that you import later.
      </p>
      {datasets.map(({ id, warning }) => (
        <Notice
          key={id}
          tone="bad"
          action={<ButtonLink href={`/datasets/${id}`}>Open the dataset</ButtonLink>}
        >
          {warning}
        </Notice>
      ))}
      <Card aria-label="Task lists">
        <CardTitle title="Task lists">{lists.length === 0 && "None yet"}</CardTitle>
        {lists.length > 0 && (
          <Table
            label="Held-out task lists"
            headings={["Name", "Tasks", "Tasks with a run", "Trajectories", RELEASE]}
          >
            {lists.map((list) => (
              <tr key={list.name} className="tabular-nums">
                <td className="font-medium wrap-anywhere">{list.name}</td>
                <td>{formatCount(list.tasks)}</td>
                <td>{formatCount(list.matchedTasks)}</td>
                <CoverageCells kind="list" {...list} />
              </tr>
            ))}
          </Table>
        )}
        <div data-needs="reviewer" className="border-t p-3">
          <TaskListForm />
        </div>
      </Card>
      <Card aria-label="Repositories">
        <CardTitle title="Repositories">{repositories.length === 0 && "None yet"}</CardTitle>
        {repositories.length > 0 && (
          <Table label="Held-out repositories" headings={["Name", "Trajectories", RELEASE]}>
            {repositories.map((repository) => (
              <tr key={repository.name} className="tabular-nums">
                <td className="font-medium wrap-anywhere">{repository.name}</td>
                <CoverageCells kind="repository" {...repository} />
              </tr>
            ))}
          </Table>
        )}
        <div data-needs="reviewer" className="border-t p-3">
          <RepositoryForm />
        </div>
      </Card>
    </Page>
  );
}

function CoverageCells({ kind, name, trajectories }: ComponentProps<typeof ReleaseButton>) {
  const where = formatTerm(termFor(kind === "list" ? "held-out" : "repository", name));
  return (
    <>
      <td>
        {trajectories > 0 ? (
          <Link className="link" href={href("/trajectories", { where })}>
            {formatCount(trajectories)}
          </Link>
        ) : (
          <span className="text-muted">None yet</span>
        )}
      </td>
      <td className="text-right">
        <ReleaseButton {...{ kind, name, trajectories }} />
      </td>
    </>
  );
}
