// Labelled facts about a dataset, shared by its card, its page and the comparison page.
import { formatCount, plural } from "../platform/text/plural";
import { confidenceText, limitText } from "../review/spot-checks/result";
import { describeSelection } from "../trajectory/selection/describe-selection";
import type { Manifest } from "./manifest";
import type { DatasetSettings } from "./settings";

export type Fact = [label: string, value: string];

const listed = (tallied: Manifest["sources"]): string =>
  tallied.map(({ name, count }) => `${name}: ${formatCount(count)}`).join("; ");
const counted = (rows: [string, number | undefined][]): Fact[] =>
  rows.flatMap(([label, count]): Fact[] => (count === undefined ? [] : [[label, formatCount(count)]]));

export function contentFacts(
  { counts, teachers, sources, recipes, spotChecks, contentHash }: Manifest,
  { tokenizer, keepSecrets, window }: DatasetSettings,
): Fact[] {
  const tokens = tokenizer ? "Tokens" : "Tokens, estimated";
  const hasUnreadFacts = counts.unreadRulesOnly !== undefined || !!counts.unreadDismissed;
  return [
    ...counted([
      ["Training samples", counts.train],
      ["Validation samples", counts.validation],
      ["Turns that carry loss", counts.trainedTurns],
      ["… approved one by one", counts.approvedOneByOne],
      ["… approved in bulk, with their trajectory", counts.approvedWithTrajectory],
      ["… approved in bulk, with a filter", counts.approvedWithFilter],
      ["… covered by a spot check", counts.audited],
      ["… approved by nobody", counts.unreviewed],
      ["… that are rule-based drafts", counts.ruleBasedDrafts],
      [
        "Turns with loss, not read one by one",
        hasUnreadFacts ? counts.trainedTurns - counts.approvedOneByOne : undefined,
      ],
      ["… passed by the judge", counts.unreadJudgePassed],
      ["… faulted by the judge", counts.unreadJudgeFaulted],
      ["… seen only by the rules", counts.unreadRulesOnly],
      ["… with a finding that was dismissed", counts.unreadDismissed || undefined],
    ]),
    ...spotChecks.map(({ id, result, caveats = [], attempt, alpha, turns, bound }): Fact => [
      `Spot check ${id}, attempt ${attempt}`,
      `${result}. For the ${plural(turns, "turn")} taken here, that ${bound < 1 ? `is under ${limitText(bound)}, at ${confidenceText(alpha)} confidence` : "bounds nothing"}.${caveats.map((one) => ` ${one}.`).join("")}`,
    ]),
    ["Teachers", teachers.join(", ") || "not recorded"],
    ["Trajectories by source", listed(sources)],
    ["Trained turns by recipe", listed(recipes)],
    ...counted([
      [tokens, counts.tokens],
      ["… that carry loss", counts.trainedTokens],
      ["… in the longest sample", counts.longestSample],
      ["Samples that mix rewrites and original words", counts.mixedSamples],
      ["Rows added to give each turn its served context", counts.addedRows || undefined],
      ["Samples with an observation shortened", counts.shortenedSamples],
      [
        window ? "Samples with their window narrowed" : "Samples that are part of a trajectory",
        counts.narrowedSamples,
      ],
      ["Turns masked for citing what their sample does not show", counts.unshownMasks],
    ]),
    ["Secrets masked", keepSecrets ? "none: they were kept" : formatCount(counts.maskedSecrets)],
    ["Commands changed by masking", formatCount(counts.maskedCommands)],
    ["Content hash", contentHash],
  ];
}

export function settingFacts(settings: DatasetSettings): Fact[] {
  const {
    selection,
    target,
    include,
    filterApprovals,
    weights,
    window,
    stride,
    overlap,
    tokenizer,
    maxTokens,
    validation,
    seed,
  } = settings;
  const kept = (isKept: boolean): string => (isKept ? "kept" : "left out");
  const trained = (isTrained: boolean): string => (isTrained ? "trained" : "masked");
  return [
    ["Selection", describeSelection(selection)],
    ["Target", target === "react" ? "rewrites" : "original words"],
    ["Included", `${include}${filterApprovals ? ", counting a whole filter's approval" : ""}`],
    ["Weights", weights],
    ["Window and stride", window ? `${window} and ${stride}` : "none: whole trajectories"],
    ["A turn in several windows", overlap === "each" ? "trained in each" : "trained once"],
    [settings.student ? "Student" : "Tokenizer", tokenizer ?? "none"],
    ["Reasoning", settings.reasoning === "think" ? "in the think block" : "in the reply"],
    [
      "Commands",
      {
        source: "as in their source",
        fenced: "fenced",
        "tool-calls": "tool calls",
        "function-tags": "function tags",
      }[settings.commands ?? "source"],
    ],
    ["System prompt", settings.systemPrompt ?? "each trajectory's own"],
    ["Token limit", maxTokens ? formatCount(maxTokens) : "none"],
    ["A turn that cites what is not shown", trained(settings.keepUnshown)],
    ["Commands that failed by mistake", trained(settings.keepFailed)],
    ["A loop's repeats", trained(settings.keepLoops)],
    ["Closing answers", trained(!settings.skipAnswers)],
    ...(settings.keepSourceMasked ? [["Replies that their source masks", "trained"] satisfies Fact] : []),
    ["Uncleared risks of cheating", kept(settings.keepSuspect)],
    ["Failed and lost trajectories", kept(!settings.skipUnsuccessful)],
    ["Mixed samples", kept(!settings.skipMixed)],
    ["Invalid submissions", kept(settings.keepInvalid)],
    ["Submissions on a failed check", kept(!settings.skipFailedCheck)],
    ["Validation share and seed", `${validation} and ${seed}`],
  ];
}
