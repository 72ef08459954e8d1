import { setTimeout as sleep } from "node:timers/promises";
import { environment } from "../../lib/platform/config";
import { queueSchema } from "../../lib/review/queue/queue";
import { p95, type Report } from "./report";
import { TEACHERS } from "./runs";
import { wordAt, Writer } from "./words";

type Ask = (writer: Writer, id: string) => [address: string, request?: RequestInit];

const search = (text: string): ReturnType<Ask> => [`/trajectories?search=${encodeURIComponent(text)}`];

const PAGES: Record<string, Ask> = {
  explorer: (_, id) => [`/trajectories?after=${id}`],
  filter: (writer) => [`/trajectories?teacher=${writer.pick(TEACHERS)}&review=flagged&sort=quality`],
  trajectory: (_, id) => [`/trajectories/${id}`],
  "next in queue": (_, trajectoryId) => {
    const queue = queueSchema.parse({ selection: { collection: "bench" }, order: "trajectory" });
    return [
      "/api/review/advance",
      { method: "POST", body: JSON.stringify({ queue, at: { trajectoryId, turnIndex: 1 }, count: 3 }) },
    ];
  },
  overview: () => ["/"],
};

// By Zipf's law, the word of rank r is in about 15/r of turns.
const SEARCHES: Record<string, Ask> = {
  "search for a rare word": (writer) => search(wordAt(writer.between(20_000, 200_000))),
  "search for a common word": (writer) => search(wordAt(writer.between(100, 300))),
  "search for a name": (writer) =>
    search(`${wordAt(writer.between(1, 50))}_${wordAt(writer.between(1000, 5000))}`),
  "search for a rare phrase of common words": (writer) =>
    search(`${wordAt(writer.between(20, 300))} ${wordAt(writer.between(20, 300))}`),
  "search for a phrase of the commonest words": (writer) =>
    search(Array.from({ length: 4 }, () => writer.pick(["the", "of", "that", "not", "because"])).join(" ")),
  "search for a common phrase": () => search("1 failed"),
};

// Read now and then, so they are not held to the pages' target beside a job.
const REPORTS: Record<string, Ask> = {
  checks: () => ["/checks"],
  "checks of a collection": () => ["/checks?collection=bench"],
  tasks: () => ["/trajectories/tasks"],
  behaviour: () => ["/behavior"],
};

const [WARM_UP, SAMPLES] = [3, 40];

// On the embedded database pages go before jobs, so requests with no pause between them would keep a job out.
const pause = (): Promise<void> | undefined =>
  environment().DATABASE_URL ? undefined : sleep(100 + 100 * Math.random());

/** In ms from sending a request. */
interface Timing {
  /** Until all that the page first shows has come, or all of an answer that is no page. */
  first: number;
  /** Until the last byte, which follows the totals and facets. */
  whole: number;
}

const END_OF_PAGE = "</main>";

async function time(url: string, request?: RequestInit): Promise<Timing> {
  const began = performance.now();
  const response = await fetch(url, request);
  const decoder = new TextDecoder();
  let [body, first] = ["", undefined as number | undefined];
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    body += decoder.decode(chunk, { stream: true });
    if (first === undefined && body.includes(END_OF_PAGE)) first = performance.now() - began;
  }
  const whole = performance.now() - began;
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body.slice(0, 300)}`);
  return { first: first ?? whole, whole };
}

async function timings(url: string, ids: string[], ask: Ask): Promise<Timing[]> {
  const [writer, times] = [new Writer(7), [] as Timing[]];
  while (times.length < WARM_UP + SAMPLES) {
    const [address, request] = ask(writer, writer.pick(ids));
    await pause();
    times.push(await time(url + address, request));
  }
  return times.slice(WARM_UP);
}

const p95Of = (times: Timing[], moment: keyof Timing): number => p95(times.map((one) => one[moment]));

export async function measureIdlePages(url: string, ids: string[], report: Report): Promise<void> {
  for (const [name, ask] of Object.entries({ ...PAGES, ...SEARCHES, ...REPORTS })) {
    const times = await timings(url, ids, ask);
    report.add(`${name}, p95 ms`, p95Of(times, "first"));
    report.add(`${name}, with its totals, p95 ms`, p95Of(times, "whole"));
    // Each search reads its own stripes of the index. The second time, they are in the system's file cache.
    if (name in SEARCHES)
      report.add(`${name}, repeated, p95 ms`, p95Of(await timings(url, ids, ask), "first"));
  }
}

/** The worst page's p95, against its own when idle. */
export async function slowdown(url: string, ids: string[], { figures }: Report): Promise<number> {
  const ratios = [];
  for (const [name, ask] of Object.entries(PAGES))
    ratios.push(p95Of(await timings(url, ids, ask), "first") / (figures.get(`${name}, p95 ms`) ?? NaN));
  return Math.max(...ratios);
}
