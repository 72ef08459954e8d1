import { z } from "zod";
import { commandText } from "../../checks/record/moment";
import { Passage, type Address } from "../../checks/record/passage";
import { db } from "../../platform/db/client";
import { unwrapOutput } from "../../trajectory/model/output";
import type { TurnRef } from "../../trajectory/model/status";
import { messageSchema, observationOf, turnSchema, type Message } from "../../trajectory/model/turn";
import { isSaidToBeUsed, nameInCommand } from "./attribution";
import type { Rewrite, Sources } from "./cite-lines";

const RECENT_TURNS = 2;
const MAX_CITED_TURNS = 12;
const MAX_USED_NAMES = 8;
const MAX_TURNS_SEARCHED = 1000;
// The latest may hold the name only as part of a longer one.
const COMMANDS_PER_NAME = 3;

/** Loads only the turns that a rewrite may rely on, so its cost does not grow with the trajectory. */
export async function loadSources(ref: TurnRef, rewrite: Rewrite): Promise<Sources> {
  const { trajectoryId, turnIndex } = ref;
  const places = rewrite.specifics.flatMap(({ place, part, standing }) =>
    place && (part !== "act" || standing === "hindsight") ? [place] : [],
  );
  const cited = [...new Set(places.map((place) => place.turnIndex))].slice(0, MAX_CITED_TURNS);
  const recent = Array.from({ length: RECENT_TURNS + 1 }, (_, back) => turnIndex - back);
  const used = await turnsUsingNames(ref, rewrite);
  const [text, rows] = await Promise.all([
    db().trajectoryText.findUniqueOrThrow({
      where: { trajectoryId },
      select: { task: true, system: true, closing: true },
    }),
    db().turn.findMany({
      where: { trajectoryId, index: { in: [1, ...recent, ...cited, ...used] } },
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

/** The turns whose commands name what the rewrite says that the agent opened, ran or searched for. */
async function turnsUsingNames({ trajectoryId, turnIndex }: TurnRef, rewrite: Rewrite): Promise<number[]> {
  const names = rewrite.specifics.filter((one) => isSaidToBeUsed(one, rewrite)).map(nameInCommand);
  if (names.length === 0) return [];
  const rows = await db().$queryRaw<{ index: number }[]>`
    SELECT index FROM unnest(${names.slice(0, MAX_USED_NAMES)}::text[]) name, LATERAL (
      SELECT index FROM "Turn"
      WHERE "trajectoryId" = ${trajectoryId} AND index BETWEEN ${turnIndex - MAX_TURNS_SEARCHED}::int AND ${turnIndex - 1}::int
        AND EXISTS (SELECT FROM jsonb_array_elements(commands) command WHERE strpos(lower(command->>'text'), lower(name)) > 0)
      ORDER BY index DESC LIMIT ${COMMANDS_PER_NAME}::int) latest`;
  return rows.map(({ index }) => index);
}
