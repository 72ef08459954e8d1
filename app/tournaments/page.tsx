import { TournamentList } from "@/components/tournaments/tournament-list";
import { TournamentTabs } from "@/components/tournaments/tournament-tabs";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { listTournaments } from "@/lib/results/tournaments/read-tournaments";
import { selectionFrom, type Query } from "../_server/page-input";
import { guardPage } from "../_server/person";

export const metadata = { title: "Tournaments" };

export default async function TournamentsPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const { collection } = selectionFrom(await searchParams);
  const tournaments = await listTournaments({ collection });
  if (tournaments.length === 0)
    return (
      <EmptyState
        title="No results yet"
        actions={
          <>
            <ButtonLink href="/import" tone="primary">
              Import results
            </ButtonLink>
            <ButtonLink href="/training">Go to the training runs</ButtonLink>
          </>
        }
      >
        Import CodeClash folders or a table of scores with a row for each round, or play a tournament from a
        finished training run.
      </EmptyState>
    );
  return (
    <Page
      title={collection ? `Tournaments in ${collection}` : "Tournaments"}
      width="full"
      actions={<TournamentTabs current="" />}
    >
      <TournamentList tournaments={tournaments} />
    </Page>
  );
}
