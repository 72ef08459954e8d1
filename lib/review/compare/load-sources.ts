import { z } from "zod";
import type { Grounded } from "../../checks/grounding";
import { commandText } from "../../checks/record/moment";
import { Passage, type Address } from "../../checks/record/passage";
import { db } from "../../platform/db/client";
import { unwrapOutput } from "../../trajectory/model/output";
import type { TurnRef } from "../../trajectory/model/status";
import { messageSchema, observationOf, turnSchema, type Message } from "../../trajectory/model/turn";
import type { Sources } from "./cite-lines";

const RECENT_TURNS = 2;
const MAX_CITED_TURNS = 12;

/** Loads only the turns that a rewrite may rely on, so its cost does not grow with the trajectory. */
export async function loadSources(
  { trajectoryId, turnIndex }: TurnRef,
  specifics: Grounded[],
): Promise<Sources> {
  const places = specifics.flatMap(({ place, part, standing }) =>
    place && (part !== "act" || standing === "hindsight") ? [place] : [],
  );
  const cited = [...new Set(places.map((place) => place.turnIndex))].slice(0, MAX_CITED_TURNS);
  const recent = Array.from({ length: RECENT_TURNS + 1 }, (_, back) => turnIndex - back);
  const [text, rows] = await Promise.all([
    db().trajectoryText.findUniqueOrThrow({
      where: { trajectoryId },
      select: { task: true, system: true, closing: true },
    }),
    db().turn.findMany({
      where: { trajectoryId, index: { in: [1, ...recent, ...cited] } },
      orderBy: { index: "desc" },
    }),
  ]);

  const passagesOf = (messages: Message[], at: Omit<Address, "message">): Passage[] =>
    messages.map((one, message) => new Passage(unwrapOutput(one).body, { ...at, message }));
  const turns = z.array(turnSchema).parse(rows);
  const commandOf = (index: number): Passage =>
    new Passage(commandText(turns.find((turn) => turn.index === index) ?? { commands: [] }), {
      turnIndex: index,
      part: "command",
      message: 0,
    });
  const sources: Sources = { observation: [], command: commandOf(turnIndex), earlier: [], later: [] };
  for (const turn of turns) {
    const { index } = turn;
    if (index < turnIndex) sources.earlier.push(commandOf(index));
    sources[index === turnIndex ? "observation" : index < turnIndex ? "earlier" : "later"].push(
      ...passagesOf(observationOf(turn, text.task), { turnIndex: index, part: "observation" }),
    );
  }
  if (places.some(({ part }) => part === "system"))
    sources.earlier.push(new Passage(text.system ?? "", { turnIndex: 1, part: "system", message: 0 }));
  const last = places.find(({ part }) => part === "result");
  if (last) {
    const closing = z.array(messageSchema).parse(text.closing);
    sources.later.push(...passagesOf(closing, { turnIndex: last.turnIndex, part: "result" }));
  }
  return sources;
}
