import { FigureCard } from "@/components/behavior/figure-card";
import { colorOf } from "@/components/behavior/series";
import { SearchBar } from "@/components/filters/search-bar";
import { href } from "@/components/helpers/href";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { MENU_ITEM, Popover } from "@/components/ui/popover";
import { GROUPINGS, reportBehavior, type Grouping } from "@/lib/behavior/report-behavior";
import { plural } from "@/lib/platform/text/plural";
import { labelNames } from "@/lib/trajectory/selection/fields";
import { labelIn } from "@/lib/trajectory/selection/query";
import { narrowed } from "@/lib/trajectory/selection/selection";
import { checkedSelection, type Query } from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Behaviour" };

const nameOf = (by: Grouping): string => (by === "teacher" ? "model" : (labelIn(by) ?? by));

export default async function BehaviorPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const query = await searchParams;
  const selection = await checkedSelection(query);
  const labels = (await labelNames()).map((name): Grouping => `label.${name}`);
  const by = [...GROUPINGS, ...labels].find((grouping) => grouping === query.by) ?? "teacher";
  const report = await reportBehavior(selection, by);
  const groups = report.groups.map(({ terms, ...group }) => ({
    ...group,
    selection: narrowed(selection, terms),
  }));
  const hrefBy = (grouping: Grouping): string => href("/behavior", { ...selection, by: grouping });
  const groupings = (
    <>
      {GROUPINGS.map((grouping) => (
        <ButtonLink
          key={grouping}
          href={hrefBy(grouping)}
          tone={grouping === by ? "plain" : "quiet"}
          aria-current={grouping === by}
        >
          By {nameOf(grouping)}
        </ButtonLink>
      ))}
      {labels.length > 0 && (
        <Popover
          key={by}
          label={`By ${labelIn(by) ?? "a label"}`}
          tone={labelIn(by) ? "plain" : "quiet"}
          isMenu
        >
          {labels.map((label) => (
            <Link key={label} href={hrefBy(label)} className={MENU_ITEM}>
              {nameOf(label)}
            </Link>
          ))}
        </Popover>
      )}
    </>
  );
  return (
    <Page title="Behaviour" width="full" actions={groupings}>
      <SearchBar selection={selection} />
      {groups.length === 0 ? (
        <Notice action={<ButtonLink href="/import">Import</ButtonLink>}>
          There is nothing to compare. Import trajectories, or loosen the filters.
        </Notice>
      ) : (
        <>
          <ul aria-label="Groups" className="flex flex-wrap gap-x-6 gap-y-1 text-xs">
            {groups.map(({ name, trajectories, commands, isMixed, selection: own }, at) => (
              <li key={at} className="wrap-anywhere">
                <span
                  className="mr-1.5 inline-block size-2.5 rounded-xs"
                  style={{ background: colorOf(at) }}
                />
                <span className="font-medium">{name}</span>{" "}
                <span className="text-muted">
                  {plural(trajectories, "trajectory")}, {plural(commands, "command")}
                </span>{" "}
                {isMixed && (
                  <Link className="link" href={href("/behavior", { ...own, by })}>
                    Compare these
                  </Link>
                )}
              </li>
            ))}
          </ul>
          {report.figures.map((figure) => (
            <FigureCard key={figure.title} figure={figure} groups={groups} />
          ))}
        </>
      )}
    </Page>
  );
}
