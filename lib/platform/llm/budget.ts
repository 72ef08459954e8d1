import { FilmroomError } from "../errors";
import type { Price } from "./prices";

export class BudgetSpent extends Error {}

export function requirePriceForCap(
  { model, price }: { model: string; price?: Price },
  cap: number | undefined,
): void {
  if (cap !== undefined && !price)
    throw new FilmroomError(
      "invalid",
      `The price of ${model} is not known, so a cost cap could not hold. Give its input and output prices.`,
    );
}

/** Holds a cap across concurrent calls, by setting aside the most that each could cost before it is made. */
export class Budget {
  private reserved = 0;
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(
    private readonly cap: number,
    private readonly account: { cost: number },
  ) {}

  async spend<Result extends { cost: number }>(atMost: number, call: () => Promise<Result>): Promise<Result> {
    while (this.account.cost + this.reserved + atMost > this.cap) {
      if (this.inFlight.size === 0) throw new BudgetSpent();
      // Calls in flight nearly always cost less than was set aside for them.
      await Promise.race(this.inFlight).catch(() => undefined);
    }
    this.reserved += atMost;
    const calling = call()
      .then((result) => {
        this.account.cost += result.cost;
        return result;
      })
      .finally(() => {
        this.reserved -= atMost;
        this.inFlight.delete(calling);
      });
    this.inFlight.add(calling);
    return calling;
  }
}
