import { notFound } from "next/navigation";
import { cache } from "react";
import { orNotFound } from "@/app/_server/page-input";
import { guardPage } from "@/app/_server/person";
import { href } from "@/components/helpers/href";
import { RunPicker } from "@/components/tasks/run-picker";
import { Markdown } from "@/components/turn/markdown";
import { visible } from "@/components/turn/terminal-text";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardTitle } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Page } from "@/components/ui/page";
import { getTask, type Task } from "@/lib/curation/tasks/read-task";
import { clippedText } from "@/lib/platform/text/clip";
import { plural } from "@/lib/platform/text/plural";

interface Props {
  params: Promise<{ task: string }>;
}

const MAX_ID = 200;

const load = cache(async (encoded: string): Promise<Task> => {
  await guardPage("viewer");
  const id = decodeURIComponent(encoded).trim();
  return id && id.length <= MAX_ID ? orNotFound(getTask(id)) : notFound();
});

export async function generateMetadata({ params }: Props) {
  return { title: (await load((await params).task)).title };
}

export default async function TaskPage({ params }: Props) {
  const { title, repository, runs, hasMore, where, statement } = await load((await params).task);
  return (
    <Page
      title={title}
      actions={<ButtonLink href={href("/trajectories", { where })}>Open in the explorer</ButtonLink>}
    >
      <RunPicker key={where} runs={runs}>
        {hasMore && "The first "}
        {plural(runs.length, "run")}
        {repository && ` in ${repository}`}
      </RunPicker>
      <Card>
        <CardTitle title="Statement">
          {statement && (
            <Link className="ml-auto link" href={`/trajectories/${statement.trajectoryId}`}>
              Read the whole prompt
            </Link>
          )}
        </CardTitle>
        <div className="border-t p-3">
          {statement?.text.markdown ? (
            <Markdown nodes={statement.text.markdown} />
          ) : (
            <p className="leading-relaxed verbatim">
              {statement ? visible(clippedText(statement.text)) : "No run records this task’s text."}
            </p>
          )}
        </div>
      </Card>
    </Page>
  );
}
