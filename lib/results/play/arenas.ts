import { FilmroomError } from "../../platform/errors";

interface Arena {
  name: string;
  /** In a round, as in the arena's own defaults or CodeClash's configs for it. */
  games: number;
  /** It plays its games in sets of this many. */
  setSize?: number;
}

/** Those that take two players, and whose config has been through CodeClash's own code. */
export const ARENAS: Arena[] = [
  { name: "Ants", games: 6 },
  { name: "BattleCode23", games: 1 },
  { name: "BattleCode24", games: 20 },
  { name: "BattleCode25", games: 20 },
  { name: "BattleSnake", games: 1000 },
  { name: "Bomberland", games: 4, setSize: 2 },
  { name: "Chess", games: 20 },
  { name: "CoreWar", games: 1000 },
  { name: "CybORG", games: 2 },
  { name: "Gomoku", games: 10 },
  { name: "Halite", games: 250 },
  { name: "Halite2", games: 250 },
  { name: "Halite3", games: 250 },
  { name: "HuskyBench", games: 100 },
  { name: "LightCycles", games: 10 },
  { name: "PaintVolley", games: 10 },
  { name: "RoboCode", games: 250, setSize: 10 },
  { name: "RobotRumble", games: 250 },
  { name: "SCML", games: 3 },
];

/** The arena's name as CodeClash spells it, and the number of games to play in it. */
export function chooseGame(asked: { arena: string; games?: number }): { name: string; games: number } {
  const arena = ARENAS.find(({ name }) => name.toLowerCase() === asked.arena.toLowerCase());
  if (!arena)
    throw new FilmroomError(
      "invalid",
      `${asked.arena} is not an arena that Filmroom can play. Choose one of ${ARENAS.map(({ name }) => name).join(", ")}.`,
    );
  const { name, setSize = 1 } = arena;
  const games = asked.games ?? arena.games;
  if (games % setSize !== 0)
    throw new FilmroomError("invalid", `The games in a round of ${name} must be a multiple of ${setSize}.`);
  return { name, games };
}
