import { Download } from "lucide-react";
import { FacetList } from "@/components/filters/facet-list";
import { SearchBar } from "@/components/filters/search-bar";
import { href } from "@/components/helpers/href";
import { Pager } from "@/components/trajectories/pager";
import { SavedViews } from "@/components/trajectories/saved-views";
import { AllMatches, TotalsLine, WaitingTurns } from "@/components/trajectories/totals";
import { TrajectoryTable } from "@/components/trajectories/trajectory-table";
import { buttonClass, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { later, nowOrLater } from "@/lib/platform/later";
import { tournamentsExist } from "@/lib/results/tournaments/read-tournaments";
import { listTrajectories } from "@/lib/trajectory/list-trajectories";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";
import { countUnindexed } from "@/lib/trajectory/search/search-index";
import { listFacets } from "@/lib/trajectory/selection/facets";
import { labelNames } from "@/lib/trajectory/selection/fields";
import { findMistake } from "@/lib/trajectory/selection/known-names";
import { listViews } from "@/lib/trajectory/selection/saved-views";
import { searchOnce } from "@/lib/trajectory/selection/search-once";
import { isSearch, queryOf, termsOf, type Selection } from "@/lib/trajectory/selection/selection";
import { countTurns } from "@/lib/turns/count-turns";
import { countMatchingTurns, matchingTurns } from "@/lib/turns/matching-turns";
import { lenient, orderFrom, selectionFrom, type Query } from "../_server/page-input";
import { guardPage } from "../_server/person";
import { IndexingNotice } from "./indexing-notice";

export const metadata = { title: "Trajectories" };

const PAGE_SIZE = 50;

export default async function TrajectoriesPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const query = await searchParams;
  const selection = selectionFrom(query);
  const order = orderFrom(query);
  const [after, before] = [
    lenient(trajectoryIdSchema, query.after),
    lenient(trajectoryIdSchema, query.before),
  ];
  const mistake = selection.where && (await findMistake(queryOf(selection)));
  if (mistake) {
    return (
      <Page title="Trajectories" width="full">
        <SearchBar selection={selection} mistake={mistake} />
      </Page>
    );
  }

  const [{ rows, hasPrevious, hasNext }, views, hasTournaments] = await Promise.all([
    listTrajectories(selection, { size: PAGE_SIZE, ...order, after, before }),
    listViews(),
    tournamentsExist(),
  ]);
  if (rows.length === 0 && !hasPrevious && !hasNext && Object.keys(selection).length === 0) {
    return (
      <EmptyState
        title="No trajectories yet"
        actions={
          <ButtonLink href="/import" tone="primary">
            Import
          </ButtonLink>
        }
      >
        Import your agent’s trajectories to browse them here.
      </EmptyState>
    );
  }

  const matches = await matchingTurns(
    selection,
    rows.map(({ id }) => id),
  );
  const unindexed = termsOf(selection).some(isSearch) ? await countUnindexed() : 0;
  // Last, since on the embedded database any later query would wait for the counts.
  const { totals, labels, facets, matching } = await startCounting(selection);
  const view = { ...selection, sort: order.sort, order: order.descending && "desc", columns: query.columns };
  const pageAt = (anchor: object): string => href("/trajectories", { ...view, ...anchor });
  // Ticked rows and totals last from page to page of one selection.
  const key = href("", selection);
  const actions = (
    <>
      <WaitingTurns key={key} {...{ selection, totals }} />
      <ButtonLink href="/trajectories/history">History</ButtonLink>
      <ButtonLink href="/trajectories/held-out">Held out</ButtonLink>
      <SavedViews views={views} query={href("", view)} />
      <a href={href("/api/trajectories.csv", view)} download className={buttonClass()}>
        <Download /> CSV
      </a>
    </>
  );
  return (
    <Page title="Trajectories" width="full" actions={actions}>
      <SearchBar selection={selection} />
      <IndexingNotice unindexed={unindexed} />
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_14rem]">
        <div className="min-w-0 space-y-4">
          <TrajectoryTable key={key} {...{ rows, matches, labels, selection, hasTournaments, ...order }}>
            <AllMatches {...{ selection, totals }} />
          </TrajectoryTable>
          <Pager
            previous={hasPrevious && pageAt({ before: rows[0]?.id })}
            next={hasNext && pageAt({ after: rows.at(-1)?.id })}
          >
            <TotalsLine key={key} {...{ totals, matching }} />
          </Pager>
        </div>
        <FacetList query={queryOf(selection)} facets={facets} />
      </div>
    </Page>
  );
}

/** All that reads the whole selection. Each waits for the one before, so that other requests get the database in between. */
async function startCounting(selection: Selection) {
  const found = searchOnce(selection);
  const totals = found.then(countTurns);
  const labels = totals.then(labelNames);
  const facets = labels.then(async (names) => listFacets(await found, names));
  const matching = facets.then(() => countMatchingTurns(selection));
  return {
    labels: later("The labels", labels),
    facets: later("The facets", facets),
    matching: later("The matching turns", matching),
    totals: await nowOrLater("The totals", totals),
  };
}
