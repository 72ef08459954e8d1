import { formatCount } from "../platform/text/plural";
import type { Manifest } from "./manifest";
import type { Dataset } from "./read-datasets";
import { SPLITS } from "./split";

/** A README in the Hugging Face Hub's form. */
export function datasetCard(
  { name, version, settings }: Dataset,
  { counts, teachers, contentHash }: Manifest,
): string {
  // `datasets` refuses an empty file.
  const files = SPLITS.filter((split) => counts[split] > 0).map(
    (split) => `      - split: ${split}\n        path: ${split}.jsonl`,
  );
  const target =
    settings.target === "react"
      ? "Each trained reply is the teacher's command, unchanged, after its reasoning rewritten as [Obs][Thought][Act]. The rewrites were made after the fact: they may be grounded, but they are not a record of what the teacher thought."
      : "Each trained reply is the teacher's, as written.";
  const rows: [string, string | number][] = [
    ["Teachers", teachers.map(asText).join(", ") || "not recorded"],
    ["Trajectories", counts.trajectories],
    ["Training samples", counts.train],
    ["Validation samples", counts.validation],
    ["Turns that carry loss", counts.trainedTurns],
    ["… approved one by one", counts.approvedOneByOne],
    ["… approved with their whole trajectory", counts.approvedWithTrajectory],
    ["… approved with a whole filter", counts.approvedWithFilter],
    ["… covered by a spot check", counts.audited],
    ["… approved by nobody", counts.unreviewed],
    ["… that are rule-based drafts", counts.ruleBasedDrafts],
    ["Secrets masked", settings.keepSecrets ? "none: they were kept" : counts.maskedSecrets],
    ["Commands changed by that", counts.maskedCommands],
    ["Included", settings.include],
    ["Weights", settings.weights],
    ["Window and stride", `${settings.window} and ${settings.stride}`],
    ["Content hash", contentHash],
  ];
  return `---
pretty_name: ${JSON.stringify(`${name}, version ${version}`)}
task_categories: [text-generation]
configs:
  - config_name: default
    data_files:
${files.join("\n")}
---

# ${asText(name)}, version ${version}

Coding-agent trajectories for supervised fine-tuning, exported by Filmroom. ${target}

| | |
|---|---|
${rows.map(([label, value]) => `| ${label} | ${typeof value === "number" ? formatCount(value) : value} |`).join("\n")}

Train only on assistant messages whose \`weight\` is 1; the others are context. A row's own \`weight\` is its sample's.
The split is by tournament, or by task where there is none${counts.validation === 0 && settings.validation > 0 ? ", and one group alone cannot be split" : ""}.
`;
}

function asText(text: string): string {
  return text.replace(/[\\`*_[\]<>|#]/g, "\\$&").replace(/\s+/g, " ");
}
