import { selectionFrom, type Query } from "@/app/_server/page-input";
import { href } from "@/components/helpers/href";
import { HeadToHead } from "@/components/tournaments/head-to-head";
import { LeakWarning } from "@/components/tournaments/lineage";
import { MergeForm, SharedLabels } from "@/components/tournaments/merge-form";
import { RatingTable } from "@/components/tournaments/rating-table";
import { TournamentTabs } from "@/components/tournaments/tournament-tabs";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { plural } from "@/lib/platform/text/plural";
import { lineageOf, runsByModel } from "@/lib/results/tournaments/lineage";
import { listMerges } from "@/lib/results/tournaments/model-names";
import { listTournaments } from "@/lib/results/tournaments/read-tournaments";
import { modelsIn, standingsOf } from "@/lib/results/tournaments/standings";
import { COUNTING_LABELS, COUNTINGS } from "@/lib/results/tournaments/tournament";
import { guardPage } from "../../_server/person";

export const metadata = { title: "Standings" };

export default async function StandingsPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const [query, all, merges] = await Promise.all([searchParams, listTournaments(), listMerges()]);
  const arenas = [...new Set(all.flatMap((tournament) => tournament.arena ?? []))].sort();
  const [{ arena }, counting] = [selectionFrom(query), query.rounds === "all" ? "all" : "normal"] as const;
  const standings = standingsOf(
    all.filter((tournament) => !arena || tournament.arena === arena),
    counting,
  );
  const lineages = await Promise.all(
    [...(await runsByModel()).keys()].map(async (model) => ({ model, lineage: await lineageOf(model, all) })),
  );
  const unfinished = all.filter(({ unplayed }) => unplayed > 0).length;
  const choice = (label: string, isChosen: boolean, change: Record<string, string | undefined>) => (
    <ButtonLink
      key={label}
      tone={isChosen ? "plain" : "quiet"}
      aria-current={isChosen}
      href={href("/tournaments/standings", { arena, rounds: counting, ...change })}
    >
      {label}
    </ButtonLink>
  );
  return (
    <Page title="Standings" width="full" actions={<TournamentTabs current="standings" />}>
      <div className="flex flex-wrap gap-1">
        {COUNTINGS.map((rounds) => choice(COUNTING_LABELS[rounds], rounds === counting, { rounds }))}
        <span className="w-6" />
        {arenas.length > 1 &&
          [undefined, ...arenas].map((one) => choice(one ?? "All arenas", one === arena, { arena: one }))}
      </div>
      {standings.groups.length === 0 ? (
        <Notice action={<ButtonLink href="/import">Import</ButtonLink>}>There are no results to rank.</Notice>
      ) : (
        <>
          {lineages.map((one) => (
            <LeakWarning key={one.model} {...one} />
          ))}
          {unfinished > 0 && (
            <p className="text-xs text-muted">
              Unfinished: {plural(unfinished, "tournament")}. One counts only if its unplayed rounds could not
              change who won it.
            </p>
          )}
          <SharedLabels
            labels={[
              ...new Set(
                all.flatMap(({ players }) => players.flatMap(({ sharedLabel }) => sharedLabel ?? [])),
              ),
            ].sort()}
          />
          <RatingTable groups={standings.groups} />
          <HeadToHead standings={standings} />
          <MergeForm models={modelsIn(all)} merges={[...merges]} />
        </>
      )}
    </Page>
  );
}
