// Jinja templates, which mini-swe-agent fills in.
import type { Protocol } from "../../../training/result";

export type Playable = Exclude<Protocol, "other">;

export interface Prompts {
  system: string;
  task: string;
  observation: string;
  /** What a reply with no command is told. Without it, the agent uses its own. */
  formatError?: string;
  /** Tool definitions as JSON text. Without them, the agent sends its own. */
  tools?: string;
  stepLimit: number;
  /** The form of command that these prompts ask for. */
  asksFor: Playable;
}

const TASK = `You are player {{player_id}} in {{name}}, a contest between programs. This is round {{round}} of {{rounds}}.

{{arena_description}}

The bot that plays for you is in {{working_dir}}. When you have submitted, it plays against your opponent's. Make it win more.

- The rules are under docs/, and /logs/rounds/ has the results and games of earlier rounds.
- You will remember nothing next round. README_agent.md holds your notes, so read it first and update it last.
- Only files inside {{working_dir}} are kept.
- A bot that does not start loses every game, so run a check after each edit.
- You have {{step_limit}} commands. Each starts in a new shell, and none can ask for input.

To finish the round, run this command alone: echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT
`;

const ROLE = "You are a programmer who works in a Linux shell, one command at a time.";

const OBSERVATION = `{% if output.exception_info %}<exception>{{output.exception_info}}</exception>
{% endif %}<returncode>{{output.returncode}}</returncode>
<output>
{{output.output}}</output>`;

export function ownPrompts(protocol: Playable): Prompts {
  const common = { task: TASK, observation: OBSERVATION, stepLimit: 30, asksFor: protocol };
  if (protocol === "tool-calls")
    return {
      ...common,
      system: `${ROLE}\nIn each reply, give your reasoning, and then call the bash tool once.\n`,
    };
  return {
    ...common,
    system: `${ROLE}\nEach reply has your reasoning and then exactly one command, in this form:\n\nTHOUGHT: your reasoning\n\n\`\`\`${protocol}\nthe command\n\`\`\`\n`,
    formatError: `Nothing was run: that reply had {{actions|length}} ${protocol} blocks, and it must have exactly one.`,
  };
}
