// The next round's collection: a teacher's runs on the training tasks that the student failed.
import { saveTickedRows } from "../../curation/bulk/ticked-rows";
import { withRemaining, type ChangedCollection, type Funnel } from "../../curation/collections/funnel";
import { makeCollection, previewCollection } from "../../curation/collections/make-collection";
import { db, sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { formatCount, plural } from "../../platform/text/plural";
import { isHeldOut } from "../../trajectory/selection/conditions";
import { requireKnownNames } from "../../trajectory/selection/known-names";
import { modelName } from "../tournaments/tournament";
import type { NextRoundRequest } from "./comparison";
import { faultOf, isResolved, keyOf } from "./pair-runs";
import { findSide, loadRuns, modelsOf, type Run } from "./sides";
import { datasetsOf } from "./training-data";

const RULES = { recommended: true, add: false, seed: 0 };

interface Candidate extends Pick<Run, "id" | "model" | "outcome" | "heldOut"> {
  key: string;
  isNamedTeacher: boolean;
}

export interface NextRound {
  /** How many tasks were failed, held out, and tried by the teacher. */
  summary: string;
  teachers: string[];
  /** The teacher's runs that the funnel starts from. */
  ids: string[];
  funnel: Funnel;
}

const nothing = (why: string): FilmroomError =>
  new FilmroomError("conflict", `The next round’s collection would be empty. ${why}`);

/** Stores nothing. Throws, with the reason, if no run would be kept. */
export async function planNextRound(request: Omit<NextRoundRequest, "name">): Promise<NextRound> {
  const { first: student, where, teacher } = request;
  await requireKnownNames({ where });
  const runs = await loadRuns(await findSide(student), where);
  const named = teacher ? (await findSide(teacher)).condition : sql`false`;
  const failures = runs.filter((run) => !faultOf(run) && !isResolved(run));
  const failed = new Set(failures.map(keyOf));
  const under = where ? ` under the filter ${where}` : "";
  if (failed.size === 0) {
    const unscored = runs.filter((run) => faultOf(run) === "no-outcome").length;
    const advice =
      unscored > 0 ? ` Import the report of its ${plural(unscored, "run")} with no outcome.` : "";
    throw nothing(`${student} has no unresolved run${under}.${advice}`);
  }

  const open = [...new Set(failures.filter(({ heldOut }) => !heldOut).map(keyOf))];
  const all = await db().$queryRaw<Candidate[]>`
    SELECT t.id, t.model, t.outcome, lower(t.task) AS key, ${isHeldOut("t")} AS "heldOut", (${named}) IS TRUE AS "isNamedTeacher"
    FROM "Trajectory" t WHERE ${open.length > 0} AND lower(t.task) IN (SELECT unnest(${open}::text[]))`;
  // An evaluation may have been held out as a selection, which does not cover the teacher's runs of its tasks.
  const heldOut = new Set(all.flatMap(({ key, heldOut }) => (heldOut ? key : [])));
  const training = new Set(open.filter((key) => !heldOut.has(key)));
  if (training.size === 0)
    throw nothing(
      `Every task that ${student} failed${under} is held out, and training on those would spoil the evaluation. ${where ? "Clear the filter, or run" : "Run"} it on training tasks too, and import those runs with their report.`,
    );

  const own = new Set(runs.map(({ id }) => id));
  const others = all.filter(({ id, key }) => training.has(key) && !own.has(id));
  const chosen = teacher
    ? others.filter((run) => run.isNamedTeacher)
    : await byUsualTeacher(others, runs, request);
  const tasks = `the ${plural(training.size, "training task")} that ${student} failed`;
  if (chosen.length === 0)
    throw nothing(
      `${teacher ? `${teacher} has no` : "No other model has a resolved"} run of ${tasks}. Run a teacher on them, and import its runs with their report.`,
    );

  const [ids, teachers] = [chosen.map(({ id }) => id), teacher ? [teacher] : modelsOf(chosen)];
  const from = `the runs of ${teachers.join(" and ")} on ${tasks}`;
  const { funnel } = await previewCollection({ ...RULES, from, selection: { ids } });
  const last = withRemaining(funnel).find(({ left }) => left === 0);
  if (last) throw nothing(`Of ${from}, the step "${last.label}" drops the last.`);
  const covered = new Set(chosen.map(({ key }) => key)).size;
  return {
    summary: `${student} failed ${plural(failed.size, "task")}: ${formatCount(failed.size - training.size)} held out, and ${formatCount(training.size)} open to training, of which the teacher tried ${formatCount(covered)}. First hold out any that you will evaluate on again.`,
    teachers,
    ids,
    funnel,
  };
}

/** Those of the student's dataset. Failing that, the model that resolved most of the tasks. */
async function byUsualTeacher(
  candidates: Candidate[],
  studentRuns: Run[],
  request: Pick<NextRoundRequest, "dataset" | "datasetVersion">,
): Promise<Candidate[]> {
  const students = modelsOf(studentRuns);
  const known = (await datasetsOf(students, request)).flatMap(({ manifest }) => manifest?.teachers ?? []);
  // One teacher may have been reached through several gateways.
  const runsOf = (teachers: string[]): Candidate[] => {
    const names = new Set(teachers.map(modelName));
    return candidates.filter(
      ({ model }) => model && !students.includes(model) && names.has(modelName(model)),
    );
  };
  const solvedIn = (runs: Candidate[]): number =>
    new Set(runs.flatMap(({ key, outcome }) => (outcome === "resolved" ? key : []))).size;
  const others = modelsOf(candidates)
    .map((model) => runsOf([model]))
    .sort((a, b) => solvedIn(b) - solvedIn(a));
  return [runsOf(known), ...others].find((runs) => solvedIn(runs) > 0) ?? [];
}

export async function makeNextRound({ name, ...request }: NextRoundRequest): Promise<ChangedCollection> {
  // Making a collection again would replace its rules, which one click must not do.
  if ((await db().collection.count({ where: { name } })) > 0)
    throw new FilmroomError("conflict", `There is already a collection "${name}". Choose another name.`);
  const { ids, funnel } = await planNextRound(request);
  const selection = { ticked: await saveTickedRows(ids) };
  return makeCollection({ ...RULES, name, selection, from: funnel.from });
}

/** The first of round-2, round-3 and so on that no collection has. */
export async function nextRoundName(): Promise<string> {
  const taken = await db().collection.findMany({ where: { name: { startsWith: "round-" } } });
  let round = 2;
  while (taken.some(({ name }) => name === `round-${round}`)) round++;
  return `round-${round}`;
}
