#!/usr/bin/env node
// Stands in for CodeClash's `python play.py CONFIG DIR`, which needs Docker. It writes CodeClash's layout in its order,
// and finishes a round only once the folder in ROUND_GATES has a file of its number. A file that says "crash" ends it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";

const [script, file, output] = process.argv.slice(2);
if (script === "-c") process.exit(0);
if (!existsSync(script)) throw new Error(`There is no ${script}`);
const config = parse(readFileSync(file, "utf8"), { version: "1.1" });
const { game, tournament, players } = config;
const names = players.map(({ name }) => name);
const folder = path.join(
  output,
  `PvpTournament.${game.name}.r${tournament.rounds}.s${game.sims_per_round}.p2.${names.toSorted().join(".")}.261225120000`,
);

function write(name, value) {
  mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  writeFileSync(path.join(folder, name), JSON.stringify(value));
}

function trajectory(player, round, commands) {
  const turns = commands.flatMap((text) => [
    { role: "assistant", content: `THOUGHT: Next.\n\n\`\`\`bash\n${text}\n\`\`\`` },
    { role: "user", content: "<returncode>0</returncode>\n<output>\n</output>" },
  ]);
  const messages = [
    { role: "system", content: player.config.agent.system_template },
    { role: "user", content: `${player.name}, round ${round}` },
    ...turns,
  ];
  write(`players/${player.name}/${player.name}_r${round}.traj.json`, {
    info: {},
    messages,
    trajectory_format: "mini-swe-agent-1",
  });
}

console.log(`GITHUB_TOKEN is ${process.env.GITHUB_TOKEN ?? "unset"}`);
process.on("SIGINT", () => (console.log("Removing containers"), process.exit(130)));
const metadata = {
  tournament_id: `PvpTournament.${game.name}.261225120000`,
  created_timestamp: Date.now() / 1000,
  config,
  agents: players.map(({ name }) => ({ name })),
  round_stats: {},
};
for (let round = 0; round <= tournament.rounds; round++) {
  if (round > 0) {
    for (const player of players) trajectory(player, round, ["ls"]);
    const gate = path.join(process.env.ROUND_GATES, `${round}`);
    while (!existsSync(gate)) await sleep(50);
    if (readFileSync(gate, "utf8") === "crash") {
      console.error("The tournament stopped: ValueError: No readable games");
      process.exit(1);
    }
    for (const player of players) {
      trajectory(player, round, ["ls", "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"]);
      write(`players/${player.name}/changes_r${round}.json`, {
        round,
        full_diff: "",
        incremental_diff: `+round ${round}`,
        modified_files: {},
      });
    }
  }
  const scores = { [names[0]]: game.sims_per_round - 1, [names[1]]: 1 };
  metadata.round_stats[round] = { round_num: round, winner: names[0], scores, player_stats: {} };
  write(`rounds/${round}/results.json`, metadata.round_stats[round]);
  write("metadata.json", metadata);
  console.log(`Round ${round} is over`);
}
