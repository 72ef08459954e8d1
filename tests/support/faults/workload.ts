import { createHash, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { judgeReply } from "../judge-reply";
import { GOOD_REPLY, type ModelRequest } from "../model-server";
import { steps, textRun } from "../runs";
import { Visitor } from "../visitor";
import type { Deployment } from "./deployment";

export const [RUNS, TURNS] = [12, 10];

const FEEDS = ["a", "b", "c"];
/** A request whose answer was lost is sent again, so its first job may still be running. */
export const BESIDE_ANOTHER_JOB = /is still running/;

// So that reading a collection again has work to do.
const AS_READ_BY_OLDER_READERS = `UPDATE "Trajectory" SET "readWith" = 0 WHERE id IN (
  SELECT "trajectoryId" FROM "CollectionTrajectory" JOIN "Collection" c ON c.id = "collectionId" WHERE c.name = $1)`;

const QUESTION = "Did it read a file?";

/** The stand-in model's reply, as a writer, a judge or the answerer of a question. */
export function modelReply(request: ModelRequest): string {
  if (request.system.includes(QUESTION)) return JSON.stringify({ reason: "It did.", turn: 1, answer: "yes" });
  return judgeReply(request) ?? GOOD_REPLY;
}

// Makes a batch large enough to be read on threads.
const config = { notes: "Nothing to note. ".repeat(8000) };

export function batchOfRuns(name: string, count = RUNS) {
  const words = (seed: string) =>
    Array.from({ length: 30 }, (_, line) =>
      createHash("sha256").update(`${seed} ${line}`).digest("hex"),
    ).join("\n");
  const run = (task: string) =>
    textRun(
      steps(TURNS).map((step) => (step.output ? { ...step, output: words(task + step.output) } : step)),
      { task, config },
    );
  return Array.from({ length: count }, (_, at) => JSON.stringify(run(`Task ${at} of ${name}.`))).join("\n");
}

/** Asks for a turn and judges it, through the route and the action that the review screen uses. */
export function reviewer(url: string, name: string, collection?: string) {
  const browser = new Visitor(url);
  browser.cookies.set("filmroom-reviewer", name);
  const queue = { selection: { collection }, order: "trajectory" };
  return {
    async claim() {
      const response = await browser.request("/api/review/advance", {
        method: "POST",
        body: JSON.stringify({ queue, at: null, count: 1 }),
      });
      if (!response.ok) throw new Error(await response.text());
      const [turn] = (await response.json()).upcoming;
      return turn && { ...turn, requestId: randomUUID() };
    },
    async approve({ version, ...change }: { version: number }) {
      const result = await browser.action(
        "saveChangeAction",
        { ...change, queue, step: { kind: "verdict", version, verdict: { decision: "approve" } } },
        name,
      );
      if (!result.ok)
        throw Object.assign(new Error(result.error), { isFinal: result.code !== "unavailable" });
    },
  };
}

/** Imports, asks, rewrites, judges, exports and reviews without pause, and sends again whatever is not answered, as the pages do. */
export class Workload {
  readonly acknowledged: string[] = [];
  readonly collections: string[] = [];
  /** The steps that each loop has finished. */
  readonly progress: Record<string, number> = {};
  resumed = 0;
  private isOver = false;
  private readonly script: Visitor;
  readonly ended: Promise<unknown>;

  constructor(
    private readonly deployment: Deployment,
    private readonly recipeId: number,
    private readonly signal: AbortSignal,
  ) {
    this.script = new Visitor(deployment.serve.url);
    this.ended = Promise.all([this.feed(), ...["ana", "ben"].map((name) => this.review(name))]);
  }

  finish() {
    this.isOver = true;
    return this.ended;
  }

  call(method: string, address: string, body?: unknown) {
    return this.untilAnswered(async () => {
      const { status, json } = await this.script.api(method, address, body);
      if (status >= 400)
        throw Object.assign(new Error(`${address}: ${json.error.message}`), { isFinal: status < 500 });
      return json;
    });
  }

  private async untilAnswered<Value>(attempt: () => Promise<Value>) {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if ((error as { isFinal?: boolean }).isFinal) throw error;
        await sleep(250, null, { signal: this.signal });
      }
    }
  }

  private async feed() {
    for (let round = 1; !this.isOver; round++) {
      await Promise.all(FEEDS.map((name) => this.fillAndExport(name, `${name}${round}`)));
      // Between rounds, since it refuses to run beside other jobs. The reviewers go on.
      await this.untilAnswered(() => this.deployment.query(AS_READ_BY_OLDER_READERS, `c${round}`));
      await this.untilAnswered(async () => {
        const { id } = await this.call("POST", "/rereads");
        await this.awaitJob(id).catch((error: Error) => {
          throw Object.assign(error, { isFinal: !BESIDE_ANOTHER_JOB.test(error.message) });
        });
      });
    }
  }

  private async fillAndExport(name: string, collection: string) {
    this.progress[name] ??= 0;
    const done = (jobId: string) => this.awaitJob(jobId).then(() => this.progress[name]++);
    const post = async (address: string, body: unknown) => done((await this.call("POST", address, body)).id);
    this.collections.push(collection);
    await post(`/imports?collection=${collection}`, batchOfRuns(collection));
    const request = { selection: { collection }, recipeId: this.recipeId };
    await post("/questions", { ...request, name: "read", question: QUESTION });
    // One feed is judged as it is written, and one afterwards.
    await post("/rewrites", { ...request, judgeId: name === "a" ? this.recipeId : undefined });
    if (name === "b") await post("/judgements", request);
    const dataset = await this.call("POST", "/datasets", {
      name: collection,
      settings: { selection: { collection }, include: "all", stride: 1 },
    });
    await done(dataset.jobId);
    await post(`/datasets/${dataset.id}/exports`, {});
  }

  private async awaitJob(id: string) {
    for (; ; await sleep(200, null, { signal: this.signal })) {
      const { status, error, title } = await this.call("GET", `/jobs/${id}`);
      if (status === "done") return;
      if (status === "queued" || status === "running") continue;
      // What a person would do on reading that the disk was full.
      if (!/disk is full/.test(error)) throw new Error(`${title}: ${status}: ${error}`);
      await sleep(1000);
      if ((await this.script.api("POST", `/jobs/${id}/resume`).catch(() => null))?.status === 200)
        this.resumed++;
    }
  }

  private async review(name: string) {
    const { claim, approve } = reviewer(this.deployment.serve.url, name);
    for (this.progress[name] = 0; !this.isOver; await sleep(100, null, { signal: this.signal })) {
      const turn = await this.untilAnswered(claim);
      if (!turn) continue;
      await this.untilAnswered(() => approve(turn));
      this.acknowledged.push(turn.requestId);
      this.progress[name]++;
    }
  }
}
