import { Suspense } from "react";
import { z } from "zod";
import { lenient, ordinalParameter, selectionFrom, type Query } from "@/app/_server/page-input";
import { guardPage } from "@/app/_server/person";
import { SearchBar } from "@/components/filters/search-bar";
import { href } from "@/components/helpers/href";
import { NextRoundCard } from "@/components/results/next-round-card";
import { PairList } from "@/components/results/pair-list";
import { ScoredModels } from "@/components/results/scored-models";
import { SidesForm } from "@/components/results/sides-form";
import { MeasuresCard, ResultCard, UnpairedCard } from "@/components/results/summary";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { listDatasets } from "@/lib/datasets/read-datasets";
import { FilmroomError } from "@/lib/platform/errors";
import { compareOnTasks } from "@/lib/results/tasks/compare-on-tasks";
import {
  CELLS,
  comparisonRequestSchema,
  sideSchema,
  type NextRoundRequest,
} from "@/lib/results/tasks/comparison";
import { nextRoundName, planNextRound } from "@/lib/results/tasks/next-round";
import { listScoredModels, modelsNamed, recordedModels } from "@/lib/results/tasks/sides";
import { baseOf } from "@/lib/results/tasks/training-data";
import { findMistake } from "@/lib/trajectory/selection/known-names";
import { queryOf } from "@/lib/trajectory/selection/selection";

export const metadata = { title: "Results on tasks" };

const PATH = "/results/tasks";

/** A refusal is shown where its answer would be, so that the form above it can put it right. */
async function orRefusal<Value>(loading: Promise<Value>): Promise<Value | string> {
  try {
    return await loading;
  } catch (error) {
    if (error instanceof FilmroomError) return error.message;
    throw error;
  }
}

export default async function TaskResultsPage({ searchParams }: { searchParams: Promise<Query> }) {
  await guardPage("viewer");
  const [query, models, datasets] = await Promise.all([searchParams, recordedModels(), listDatasets()]);
  const where = queryOf(selectionFrom(query)) || undefined;
  const [first, given, teacher] = [query.first, query.second, query.taughtBy].map((name) =>
    lenient(sideSchema, name),
  );
  const base = first && !given ? await baseOf(first) : undefined;
  const second = given ?? base;
  const dataset = lenient(comparisonRequestSchema.shape.dataset, query.dataset);
  const sides = { first, second, where, dataset };
  const form = (
    <SidesForm {...sides} models={models} datasets={datasets.filter(({ manifest }) => manifest)} />
  );
  const importLink = (
    <ButtonLink href="/import" tone="primary">
      Import
    </ButtonLink>
  );

  if (first && base && (await modelsNamed(first, models)).length === 0) {
    return (
      <EmptyState title={`No runs of ${first} yet`} actions={importLink}>
        Serve it under that name. Run it and its base, {base}, on tasks that it was not trained on, and import
        both sets of runs with their reports.
      </EmptyState>
    );
  }
  if (!first || !second) {
    const scored = await listScoredModels();
    return (
      <Page title="Results on tasks">
        {form}
        {scored.length < 2 && (
          <Notice action={importLink}>
            Run the student and its base on the same held-out tasks, with your own harness. Then import the
            runs and their reports, to see whether the student improved.
          </Notice>
        )}
        {scored.length > 0 && (
          <ScoredModels
            models={scored}
            first={first}
            hrefOf={(model) => href(PATH, { ...sides, [first ? "second" : "first"]: model })}
          />
        )}
      </Page>
    );
  }

  const mistake = await findMistake(where);
  const comparison = mistake ? undefined : await orRefusal(compareOnTasks({ first, second, where, dataset }));
  const address = { ...sides, taughtBy: teacher };
  return (
    <Page title="Results on tasks">
      {form}
      <SearchBar selection={{ where }} mistake={mistake} />
      {typeof comparison === "string" && <Notice tone="bad">{comparison}</Notice>}
      {typeof comparison === "object" && (
        <>
          {comparison.warnings.length > 0 && (
            <Notice tone="warn">
              {comparison.warnings.map((warning) => (
                <p key={warning} className="not-first:mt-1">
                  {warning}
                </p>
              ))}
            </Notice>
          )}
          <div className="grid items-start gap-4 *:min-w-0 lg:grid-cols-[3fr_2fr] lg:*:only:col-span-2">
            <ResultCard comparison={comparison} />
            {comparison.tasks > 0 && <MeasuresCard comparison={comparison} />}
          </div>
          {comparison.tasks > 0 && (
            <PairList
              comparison={comparison}
              show={lenient(z.enum(CELLS), query.show)}
              after={lenient(ordinalParameter, query.after)}
              hrefOf={(view) => href(PATH, { ...address, ...view })}
            />
          )}
          {comparison.unpaired.length > 0 && <UnpairedCard comparison={comparison} />}
          <Suspense>
            <NextRound request={{ first, where, dataset, teacher }} sides={sides} />
          </Suspense>
        </>
      )}
    </Page>
  );
}

interface NextRoundProps {
  request: Omit<NextRoundRequest, "name">;
  sides: Record<string, string | undefined>;
}

/** It looks through every model's runs, so the comparison does not wait for it. */
async function NextRound({ request, sides }: NextRoundProps) {
  const [plan, name] = await Promise.all([orRefusal(planNextRound(request)), nextRoundName()]);
  return <NextRoundCard {...{ request, sides, plan, name }} />;
}
