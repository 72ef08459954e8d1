import type { Command } from "commander";
import { loadBehavior } from "@/lib/behavior/read-behavior";
import { clipText } from "@/lib/platform/text/clip";
import { loadReviews, type TurnReview } from "@/lib/review/current-rewrites";
import type { TurnBehavior } from "@/lib/trajectory/behavior-words";
import { getTrajectory } from "@/lib/trajectory/list-trajectories";
import { loadTranscript } from "@/lib/trajectory/load-transcript";
import { renderRewrite } from "@/lib/trajectory/rewrite-text";
import { commandsRun, executed, observationOf, textOf, type Turn } from "@/lib/trajectory/turn";
import { print } from "../output";
import { withDatabase } from "../run";
import { listed } from "./list";

const PRINTED_OBSERVATION = 1000;

export function show(program: Command): void {
  program
    .command("show")
    .description("print a trajectory turn by turn")
    .argument("<id>", "from `filmroom list`")
    .action((id: string) =>
      withDatabase(async () => {
        const [row, transcript, reviews, behavior] = await Promise.all([
          getTrajectory(id),
          loadTranscript(id),
          loadReviews(id),
          loadBehavior(id),
        ]);
        const turns = transcript.turns.map((turn) =>
          shown(turn, transcript.task, reviews.get(turn.index), behavior[turn.index - 1]),
        );
        const heading = [row.name, row.model, row.exitStatus].filter(Boolean).join(" · ");
        print({ ...listed(row), turns }, () => [heading, ...turns.map(describe)].join("\n\n"));
      }),
    );
}

function shown(turn: Turn, task: string, review?: TurnReview, behavior?: TurnBehavior) {
  return {
    index: turn.index,
    observation: textOf(observationOf(turn, task)),
    thought: turn.thought,
    commands: commandsRun(turn).map(({ text }) => text),
    executed: executed(turn),
    tags: behavior?.tags ?? [],
    risks: behavior?.risks.map(({ risk }) => risk) ?? [],
    rewrite: review ? shownRewrite(review) : null,
  };
}

function shownRewrite({ rewrite, status }: TurnReview) {
  if (!rewrite) return null;
  const { version, obs, thought, act, origin, author } = rewrite;
  const findings = rewrite.findings.map(({ check, severity, message }) => ({ check, severity, message }));
  return { version, obs, thought, act, status, findings, origin, author };
}

function describe({
  index,
  observation,
  thought,
  commands,
  tags,
  risks,
  rewrite,
}: ReturnType<typeof shown>): string {
  const label = rewrite?.origin === "offline" ? "Rule-based draft" : "Rewrite";
  return [
    `── Turn ${index} ── ${[...tags, ...risks.map((risk) => `risk: ${risk}`)].join(", ")}`,
    `Observation:\n${clipText(observation, PRINTED_OBSERVATION)}`,
    `Thought:\n${thought || "(none)"}`,
    rewrite && `${label}, version ${rewrite.version}, ${rewrite.status}:\n${renderRewrite(rewrite)}`,
    ...(rewrite?.findings.map(({ severity, message }) => `${severity}: ${message}`) ?? []),
    commands.length > 0 ? commands.map((command) => `$ ${command}`).join("\n") : "Nothing ran.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
