import { notFound } from "next/navigation";
import { checkedSelection, lenient, type Query } from "@/app/_server/page-input";
import { GroupActions } from "@/components/checks/group-actions";
import { GroupExample } from "@/components/checks/group-example";
import { href } from "@/components/helpers/href";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Page } from "@/components/ui/page";
import { groupSchema, listGroups, listRecurring, sampleGroup } from "@/lib/checks/finding-groups";
import { plural } from "@/lib/platform/text/plural";
import { listRecipeChoices } from "@/lib/recipes/recipes";
import { loadPlainView } from "@/lib/review/turn-view";
import { loadTitles } from "@/lib/trajectory/list-trajectories";
import { describeSelection } from "@/lib/trajectory/selection/describe-selection";
import { guardPage } from "../../_server/person";

export const metadata = { title: "Similar findings" };

export default async function GroupPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const query = await searchParams;
  const [selection, group] = [await checkedSelection(query), lenient(groupSchema, query) ?? notFound()];
  const [[summary], sample, recurring, recipes] = await Promise.all([
    listGroups(selection, group),
    sampleGroup(selection, group),
    group.message === undefined ? listRecurring(selection, group) : [],
    listRecipeChoices(),
  ]);
  const views = await Promise.all(sample.map((turn) => loadPlainView(turn)));
  const titles = await loadTitles(sample.map(({ trajectoryId }) => trajectoryId));
  const turns = summary?.turns ?? 0;
  return (
    <Page
      title={`${group.check}: ${group.message ?? summary?.example ?? group.wording}`}
      actions={<ButtonLink href={href("/checks", selection)}>All findings</ButtonLink>}
    >
      <p className="text-muted">
        Findings like this flag {plural(turns, "pending turn")} in {describeSelection(selection)}.{" "}
        {Object.keys(selection).length > 0 && "Turns outside that filter are left as they are. "}
        {turns > views.length && `Here are ${views.length}, spread over the whole group.`}
      </p>
      {summary && <GroupActions {...{ selection, group, summary, recipes }} />}
      {recurring.length > 0 && (
        <ul aria-label="Recurring findings" className="space-y-1">
          {recurring.map(({ message, turns: count }) => (
            <li key={message}>
              <Link className="link" href={href("/checks/group", { ...selection, ...group, message })}>
                Only “{message}”
              </Link>{" "}
              <span className="text-muted">{plural(count, "turn")}</span>
            </li>
          ))}
        </ul>
      )}
      {views.map((turn) => (
        <GroupExample
          key={`${turn.trajectoryId}/${turn.turnIndex}`}
          {...{ turn, group, selection, titles }}
        />
      ))}
    </Page>
  );
}
