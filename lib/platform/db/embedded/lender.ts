type GiveBack = () => void;

export type Borrower = "page" | "job";

interface Waiting {
  borrower: Borrower;
  since: number;
  lend(giveBack: GiveBack): void;
}

/** The `application_name` of the web server's connections. */
export const PAGES_APPLICATION = "filmroom-web";

// A page asks its queries one after another, and would otherwise wait for a job's transaction before each.
export const KEPT_FOR_PAGE_MS = 25;
// Pages that have kept jobs out for this long then take turns with them for as long, so a busy script stalls no job.
export const SLICE_MS = 400;
// Long enough to read a turn.
export const IN_USE_FOR_MS = 30_000;

/** Lends one thing to one borrower at a time: pages first, and otherwise in the order that they asked. */
export class Lender {
  private readonly line: Waiting[] = [];
  private isLent = false;
  private readonly leftAt = { page: -Infinity, job: -Infinity };
  private takingTurnsUntil = -Infinity;
  private timer?: NodeJS.Timeout;

  get pagesAreInUse(): boolean {
    return performance.now() - this.leftAt.page < IN_USE_FOR_MS;
  }

  borrow(borrower: Borrower): Promise<GiveBack> {
    return new Promise((lend) => {
      this.line.push({ borrower, since: performance.now(), lend });
      this.lendToNext();
    });
  }

  private lendToNext(): void {
    clearTimeout(this.timer);
    const [first] = this.line;
    if (this.isLent || !first) return;
    const now = performance.now();
    if (first.borrower === "job" && now - Math.max(first.since, this.leftAt.job) >= SLICE_MS)
      this.takingTurnsUntil = now + SLICE_MS;
    if (now < this.takingTurnsUntil) return this.lendTo(first);

    const page = this.line.find(({ borrower }) => borrower === "page");
    const keptFor = this.leftAt.page + KEPT_FOR_PAGE_MS - now;
    if (page || keptFor <= 0) this.lendTo(page ?? first);
    else this.timer = setTimeout(() => this.lendToNext(), keptFor);
  }

  private lendTo(waiting: Waiting): void {
    this.line.splice(this.line.indexOf(waiting), 1);
    this.isLent = true;
    waiting.lend(() => {
      this.isLent = false;
      this.leftAt[waiting.borrower] = performance.now();
      this.lendToNext();
    });
  }
}
