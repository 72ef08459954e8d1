// Finds every page, route, endpoint and server action of the build, and tries each as every role.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTeam } from "@/tests/support/team";
import { builtActions, Visitor } from "@/tests/support/visitor";

/** The least role that each lets in. Nothing may be missing, so whoever adds one has to decide. */
const PAGES = {
  anyone: "/sign-in /join/[secret]",
  viewer: `/ /account /behavior /checks /checks/group /datasets /datasets/[id] /datasets/compare /jobs /jobs/[id]
    /spot-checks /spot-checks/[id] /team /results/tasks /tournaments /tournaments/[id] /tournaments/compare /tournaments/standings
    /training /training/[id] /training/compare /trajectories /trajectories/[id]
    /trajectories/held-out /trajectories/history /trajectories/tasks /trajectories/tasks/[task] /trajectories/compare /collections/[id]`,
  reviewer: "/collections/new /import /review",
  admin: "/ask /people /rewrite /rewrite/recipe /settings /training/[id]/play",
};

const RUN = "/trajectories/[trajectoryId]";
const TURN = `${RUN}/turns/[turnIndex]`;
const ROUTES = {
  anyone: "GET/health GET/v1/openapi.json",
  viewer: `GET/status GET/comparison GET/datasets/[id]/[format] GET/jobs/[id] GET/runs/[id] GET/runs/[id]/[what] GET/trajectories.csv
    GET${TURN}/history GET${TURN}/text GET/names
    POST/query/check POST/query/suggestions
    GET${RUN}/turns GET${RUN}/outline GET${RUN}/stop GET${RUN}/matches GET${RUN}/matches/count GET${RUN}/neighbors
    GET/v1/[[...path]] POST/v1/[[...path]] PUT/v1/[[...path]] PATCH/v1/[[...path]] DELETE/v1/[[...path]]`,
  reviewer: `POST/datasets/preview POST/review/advance POST/review/leave POST${TURN}/check PUT/uploads/[id]
    POST/spot-check-preview`,
  admin: "GET/play-config GET/play-script POST/rewrite-estimate",
};

const ENDPOINTS = {
  viewer: `searchTrajectories getTrajectory listRecipes listVerdicts listDatasets getDataset downloadExport listRuns getRun
    downloadFromRun listOutcomeReports listJobs getJob
    listBulkActions listHoldOuts
    listTasks compareOnTasks
    planDatasetDeletion planRunDeletion
    listCollections getCollection getQuestion listAnswers`,
  reviewer: `importFile importRewrites giveVerdict retractVerdict freezeDataset freezeControl startExport clearRisk restoreRisk
    loadExample markNotDuplicate importLabels assignOutcomeReport
    applyBulkAction undoBulkAction holdOutTasks releaseTaskList holdOutRepositories releaseRepository
    freezeVersion
    makeCollection previewCollection remakeCollection makeNextRound`,
  admin:
    "deleteDataset deleteRun rereadSources saveRecipe startRewrite startJudge startAsk startRun cancelRun resumeRun importResults controlJob",
};

const ACTIONS = {
  anyone: "signIn acceptInvitation",
  viewer: "changePassword createToken revokeToken signOut",
  reviewer: `importUpload assignReport loadExample renameCollection saveView clearRisk dismissGroup saveChange previewBulk giveBulkVerdict retractBulk
    setReviewer startSpotCheck endSpotCheck undoAnswer freezeDataset freezeControl exportDataset holdOut
    makeCollection remakeCollection makeNextRound
    markBadAction withdrawVerdict
    saveTickedRows applyBulkChange undoBulkChange releaseTaskList holdOutRepositories releaseRepositories
    markNotDuplicate holdOutTournament mergeNames unmergeName renamePlayer linkToRun`,
  admin: `invite withdrawInvitation setRole removeAccount
    saveProvider forgetProvider testProvider saveCluster forgetCluster saveCoefficients saveProfile removeProfile rescore recheck reread setSecondShare
    saveRecipe listRecipes startRewrite startPilot startJudge addJudgeExample startJudgeTrial plantDefects raiseCap controlJob
    startRun cancelRun resumeRun importResults startPlay startAsk
    planDatasetDeletion deleteDataset planRunDeletion deleteRun
    previewDeletion removeExample deleteCollection deleteTournament deleteView`,
};

const APP = path.resolve(import.meta.dirname, "../app");
const filesNamed = (name: RegExp) =>
  readdirSync(APP, { recursive: true, encoding: "utf8" }).filter((file) => name.test(path.basename(file)));
const filled = (address: string) => address.replace(/[[{]+[.\w]+[\]}]+/g, "1");

let team: Awaited<ReturnType<typeof startTeam>>;
let visitors: Record<string, Visitor>;

beforeAll(async () => {
  team = await startTeam({ FILMROOM_CODECLASH: "/absent", DOCKER_HOST: "unix:///absent" });
  visitors = {
    anyone: new Visitor(team.url),
    viewer: await team.add("vic", "viewer"),
    reviewer: await team.add("rae", "reviewer"),
    admin: team.admin,
  };
});
afterAll(() => team.close());

async function expectRoles(
  expected: Record<string, string>,
  names: string[],
  isRefused: (name: string, visitor: Visitor) => Promise<boolean>,
) {
  const found: Record<string, string> = {};
  for (const name of names) {
    found[name] = "nobody";
    for (const [role, visitor] of Object.entries(visitors)) {
      if (await isRefused(name, visitor)) continue;
      found[name] = role;
      break;
    }
  }
  expect(found).toEqual(
    Object.fromEntries(
      Object.entries(expected).flatMap(([role, listed]) => listed.split(/\s+/).map((name) => [name, role])),
    ),
  );
}

const refuses = async (response: Response) => (
  await response.arrayBuffer(),
  [401, 403].includes(response.status)
);

test("every page", async () => {
  const pages = filesNamed(/^page\./).map((file) => path.join("/", path.dirname(file)));
  await expectRoles(PAGES, pages, async (page, visitor) => {
    const response = await visitor.request(filled(page));
    return (await refuses(response)) || /^\/sign-in\?next=/.test(response.headers.get("location") ?? "");
  });
});

test("every route and download", async () => {
  const routes = filesNamed(/^route\./)
    .filter((file) => !file.startsWith("_"))
    .flatMap((file) => {
      const methods = readFileSync(path.join(APP, file), "utf8").matchAll(
        /(?:const|function|as) (GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g,
      );
      return [...methods].map(([, method]) => `${method}/${path.relative("api", path.dirname(file))}`);
    });
  await expectRoles(ROUTES, routes, async (route, visitor) => {
    const [, method, address] = /(\w+)(.*)/.exec(route)!;
    return refuses(await visitor.request(`/api${filled(address)}`, { method }));
  });
});

test("every endpoint of the API, by session and by token", async () => {
  const { paths } = (await visitors.anyone.api("GET", "/openapi.json")).json;
  const calls = Object.fromEntries(
    Object.entries<Record<string, { operationId: string }>>(paths).flatMap(([address, methods]) =>
      Object.entries(methods).map(([method, { operationId }]) => [
        operationId,
        { method: method.toUpperCase(), address: `/api/v1${filled(address)}` },
      ]),
    ),
  );
  const byToken = new Map([[visitors.anyone, new Visitor(team.url, { authorization: "Bearer guess" })]]);
  for (const role of ["viewer", "reviewer", "admin"]) {
    const { value } = await team.admin.action("createTokenAction", { name: role, role });
    byToken.set(visitors[role], new Visitor(team.url, { authorization: `Bearer ${value}` }));
  }
  for (const as of [(visitor: Visitor) => visitor, (visitor: Visitor) => byToken.get(visitor)!])
    await expectRoles(ENDPOINTS, Object.keys(calls), async (id, visitor) =>
      refuses(await as(visitor).request(calls[id].address, { method: calls[id].method })),
    );
});

test("every server action", async () => {
  // Signing out comes last, since it works.
  const names = [...builtActions().keys()]
    .map((name) => name.replace(/Action$/, ""))
    .sort((a, b) => +(a === "signOut") - +(b === "signOut"));
  await expectRoles(ACTIONS, names, async (name, visitor) =>
    ["unauthenticated", "forbidden"].includes((await visitor.action(`${name}Action`, null)).code),
  );
});
