import { z } from "zod";
import { Pager } from "@/components/trajectories/pager";
import { SelectionActions } from "@/components/trajectories/selection-actions";
import { SelectionFilters } from "@/components/trajectories/selection-filters";
import { TrajectoryTable } from "@/components/trajectories/trajectory-table";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { href } from "@/components/ui/href";
import { Page } from "@/components/ui/page";
import { plural } from "@/lib/platform/text/plural";
import { countTurns, listCollections, listTeachers } from "@/lib/trajectory/count-turns";
import { trajectoryIdSchema } from "@/lib/trajectory/inputs";
import { listTrajectories } from "@/lib/trajectory/list-trajectories";
import { SORT_KEYS } from "@/lib/trajectory/trajectory-row";
import { lenient, selectionFrom, type Query } from "../_server/page-input";

export const metadata = { title: "Trajectories" };

const PAGE_SIZE = 50;

export default async function TrajectoriesPage({ searchParams }: { searchParams: Promise<Query> }) {
  const query = await searchParams;
  const selection = selectionFrom(query);
  const sort = lenient(z.enum(SORT_KEYS), query.sort);
  const descending = query.order === "desc";
  const [after, before] = [
    lenient(trajectoryIdSchema, query.after),
    lenient(trajectoryIdSchema, query.before),
  ];
  const [{ rows, hasPrevious, hasNext }, totals, collections, teachers] = await Promise.all([
    listTrajectories(selection, { size: PAGE_SIZE, sort, descending, after, before }),
    countTurns(selection),
    listCollections(),
    listTeachers(selection),
  ]);
  if (collections.length === 0) {
    return (
      <EmptyState
        title="No trajectories yet"
        actions={
          <ButtonLink href="/import" tone="primary">
            Import
          </ButtonLink>
        }
      >
        Import your agent’s runs to browse them here.
      </EmptyState>
    );
  }

  const pageAt = (anchor: object): string =>
    href("/trajectories", { ...selection, sort, order: descending && "desc", ...anchor });
  return (
    <Page
      title="Trajectories"
      width="full"
      actions={<SelectionActions selection={selection} counts={totals} />}
    >
      <SelectionFilters selection={selection} collections={collections} teachers={teachers} all />
      <TrajectoryTable rows={rows} sort={sort} descending={descending} />
      <Pager
        previous={hasPrevious && pageAt({ before: rows[0]?.id })}
        next={hasNext && pageAt({ after: rows.at(-1)?.id })}
      >
        {plural(totals.trajectories, "trajectory")}, {plural(totals.turns, "turn")}
      </Pager>
    </Page>
  );
}
