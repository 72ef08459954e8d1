import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { readTournament } from "../../import/tournaments/codeclash-metadata";
import { homePath } from "../../platform/config";
import { fileTail } from "../../platform/files";
import { maskSecrets } from "../../platform/secrets/masker";

export const playPath = (jobId: string, part: "config.yaml" | "log.txt" | "logs" | "" = ""): string =>
  homePath("tournaments", jobId, part);

export const playLog = (jobId: string): Promise<string> => fileTail(playPath(jobId, "log.txt"));

/** The error that ended the tournament, which play.py writes last. */
export async function playFailure(jobId: string): Promise<string | undefined> {
  const line = [...(await playLog(jobId)).matchAll(/^The tournament stopped: (.+)$/gm)].at(-1)?.[1];
  return line && maskSecrets(line);
}

export interface PlayProgress {
  tournamentId: string;
  folder: string;
  /** The last round whose games are over. */
  finished: number;
}

/** Null until CodeClash has written its metadata, and while it is half written. */
export async function readPlayProgress(jobId: string): Promise<PlayProgress | null> {
  const logs = playPath(jobId, "logs");
  try {
    const name = (await readdir(logs)).find((one) => one.startsWith("PvpTournament")) ?? "";
    const folder = path.join(/* turbopackIgnore: true */ logs, name);
    const { id, rounds } = readTournament(
      JSON.parse(await readFile(path.join(folder, "metadata.json"), "utf8")),
    );
    return { tournamentId: id, folder, finished: Math.max(0, ...rounds.map(({ number }) => number)) };
  } catch {
    return null;
  }
}

/** A later round's files may still be growing, and would be imported as incomplete trajectories. */
export async function finishedFiles({ folder, finished }: PlayProgress, after: number): Promise<string[]> {
  const players = path.join(folder, "players");
  const isWanted = (name: string): boolean => {
    const round = Number(/_r(\d+)\.(traj\.)?json$/.exec(name)?.[1]);
    return round > after && round <= finished;
  };
  const names = await readdir(players, { recursive: true }).catch(() => []);
  return [
    path.join(folder, "metadata.json"),
    ...names
      .filter(isWanted)
      .sort()
      .map((name) => path.join(players, name)),
  ];
}
