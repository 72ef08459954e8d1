import type { TurnBehavior } from "../../trajectory/model/behavior";
import { unwrapOutput } from "../../trajectory/model/output";
import { resultOf, type Transcript, type Turn } from "../../trajectory/model/turn";
import { quote } from "../tags/act";

/** A reply that the scaffold dropped has no turn, so its notice counts against the next one, or else the last. */
export function refusalRisks(turn: Turn, transcript: Transcript): TurnBehavior["risks"] {
  const nearby =
    turn === transcript.turns.at(-1) ? [...turn.observation, ...transcript.closing] : turn.observation;
  const notices = nearby.filter(({ notice }) => notice);
  const complaint = turn.refused ? resultOf(turn, transcript)[0] : notices[0];
  if (!turn.refused && !complaint) return [];
  const said = complaint ? unwrapOutput(complaint).body.trim() : "";
  const dropped = notices.length === 1 ? "a reply" : `${notices.length} replies`;
  const opening = turn.refused ? "The scaffold refused this reply" : `The scaffold dropped ${dropped}`;
  return [
    { risk: "refused-reply", evidence: said ? `${opening}, saying ${quote(said, 150)}.` : `${opening}.` },
  ];
}

/** Replies that the scaffold refused and left out of the conversation, so that they are not turns. */
export function countDropped({ turns, closing }: Transcript): number {
  return [...turns.flatMap(({ observation }) => observation), ...closing].filter(({ notice }) => notice)
    .length;
}

export const countRefused = (transcript: Transcript): number =>
  transcript.turns.filter(({ refused }) => refused).length + countDropped(transcript);
