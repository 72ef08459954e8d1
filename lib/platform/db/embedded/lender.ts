type GiveBack = () => void;

export type Borrower = "page" | "job";

/** The `application_name` of the web server's connections. */
export const PAGES_APPLICATION = "filmroom-web";

// A page asks its queries one after another, and would otherwise wait for a job's transaction before each.
export const KEPT_FOR_PAGE_MS = 25;
// So that jobs go on however busy the pages are.
export const LONGEST_WAIT_MS = 400;
// Long enough to read a turn.
export const IN_USE_FOR_MS = 30_000;

/** Lends one thing to one borrower at a time: pages first, and otherwise in the order that they asked. */
export class Lender {
  private readonly line: { borrower: Borrower; since: number; lend: (giveBack: GiveBack) => void }[] = [];
  private isLent = false;
  private pageLeftAt = -Infinity;
  private timer?: NodeJS.Timeout;

  get pagesAreInUse(): boolean {
    return performance.now() - this.pageLeftAt < IN_USE_FOR_MS;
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
    const isOverdue = now - first.since >= LONGEST_WAIT_MS;
    const next = isOverdue ? first : (this.line.find(({ borrower }) => borrower === "page") ?? first);
    const keptFor = this.pageLeftAt + KEPT_FOR_PAGE_MS - now;
    if (next.borrower === "job" && !isOverdue && keptFor > 0) {
      this.timer = setTimeout(() => this.lendToNext(), keptFor);
      return;
    }
    this.line.splice(this.line.indexOf(next), 1);
    this.isLent = true;
    next.lend(() => {
      this.isLent = false;
      if (next.borrower === "page") this.pageLeftAt = performance.now();
      this.lendToNext();
    });
  }
}
