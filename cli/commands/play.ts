import { copyFile, mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Command } from "commander";
import { parseInput } from "@/lib/platform/errors";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { codeClashConfig } from "@/lib/results/play/config";
import { playScript } from "@/lib/results/play/launch";
import { playPath } from "@/lib/results/play/play-folder";
import { playJob, playSchema } from "@/lib/results/play/request";
import { startPlay } from "@/lib/results/play/start-play";
import { print, warn } from "../output";
import { runHere, withDatabase } from "../run";

export function play(program: Command): void {
  program
    .command("play")
    .description("play a training run's adapter in a CodeClash tournament, and import its rounds")
    .argument("<run>", "its id")
    .option("--address <url>", "where the adapter is served (default: http://127.0.0.1:8000/v1)")
    .option("--opponent <model>", "base (the default), self, or a model's name")
    .option("--opponent-address <url>", "if it is on a server of your own")
    .option("--arena <name>", "default: BattleSnake")
    .option("--rounds <n>", "default: 15")
    .option("--games <n>", "in a round (default: the arena's own number)")
    .option("--temperature <t>", "for players on your own servers (default: 0.2)")
    .option("--reply-tokens <n>", "the longest reply (default: fitted to the served length)")
    .option("--cost-limit <usd>", "for a player in a round (default: 1)")
    .option("--config-only", "print the config")
    .option("--save <folder>", "write the config and play.py there, to play elsewhere")
    .action((runId: string, { configOnly, save, ...options }: { configOnly?: boolean; save?: string }) => {
      const request = parseInput(playSchema, { ...options, runId });
      return withDatabase(async () => {
        if (configOnly || save) {
          const { config, notes } = await codeClashConfig(request);
          for (const note of notes) warn(note);
          if (!save) return print({ config, notes }, () => config.trimEnd());
          const name = `filmroom-${request.runId}.yaml`;
          await mkdir(save, { recursive: true });
          await writeFile(path.join(save, name), config);
          await copyFile(playScript(), path.join(save, "play.py"));
          return print(
            { config, notes },
            () => `In ${save}, with CodeClash's Python: python play.py ${name} logs`,
          );
        }
        const jobId = await startPlay(request, "command");
        warn(`CodeClash's log is ${playPath(jobId, "log.txt")}`);
        await runHere(jobId, "Playing");
        const { tournamentId } = await jobResult(playJob, jobId);
        print(
          { tournament: tournamentId },
          () => "Every round is imported. `filmroom tournaments` shows the results.",
        );
      });
    });
}
