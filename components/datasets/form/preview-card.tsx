import clsx from "clsx";
import type { DatasetPreview } from "@/lib/datasets/freeze/preview-dataset";
import { limitWarning } from "@/lib/datasets/samples/no-samples";
import { splitWarning } from "@/lib/datasets/samples/split-warning";
import { percent } from "@/lib/platform/text/percent";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { Button } from "../../ui/button";
import { Card } from "../../ui/card";
import { ErrorNotice, Notice } from "../../ui/notice";
import { ProgressBar } from "../../ui/progress-bar";
import { Stats } from "../../ui/stat";
import { Exclusions, Histograms } from "../sample-stats";
import type { Choices } from "./choices";

interface Props {
  preview?: DatasetPreview;
  error?: string;
  isStale: boolean;
  choices: Choices;
  choose: (change: Choices) => void;
}

function headline({ counts, exclusions, chosenTurns, done, total, chosen }: DatasetPreview): string {
  if (done < total)
    return `Up to ${plural(chosenTurns, "turn")} will carry loss. Cutting ${formatCount(done)} of ${plural(total, "trajectory")}…`;
  if (counts.trainedTurns === 0) {
    if (exclusions.length === 0) return "No trajectory is selected.";
    return limitWarning(exclusions, chosen?.maxTokens) ?? "No turn would carry loss.";
  }
  return `${plural(counts.trainedTurns, "turn")} from ${plural(counts.trajectories, "trajectory")} will carry loss.`;
}

const lacksRewrites = ({ chosenTurns, exclusions }: DatasetPreview): boolean =>
  chosenTurns === 0 &&
  exclusions.some(({ reason }) => ["unwritten", "unapproved", "draft", "flagged"].includes(reason));

export function PreviewCard({ preview, error, isStale, choices, choose }: Props) {
  const isEstimate = !choices.tokenizer;
  return (
    <Card
      aria-label="Preview"
      aria-busy={isStale}
      className={clsx("space-y-3 pt-3", isStale && preview && "border-dashed")}
    >
      <div className="space-y-3 px-3 last:pb-3">
        <h2 aria-live="polite" className="font-semibold">
          {preview ? headline(preview) : error ? "No preview" : "Counting…"}
        </h2>
        <ErrorNotice error={error} />
        {preview && preview.done < preview.total && (
          <ProgressBar label="Cutting" fraction={preview.done / preview.total} />
        )}
        {preview && preview.counts.samples > 0 && (
          <Figures preview={preview} isEstimate={isEstimate} choices={choices} />
        )}
        {preview && lacksRewrites(preview) && choices.target === "react" && (
          <Notice
            action={
              <Button onClick={() => choose({ target: "original" })}>Train on the original words</Button>
            }
          >
            This dataset trains on rewrites, so write and approve some first.
          </Notice>
        )}
        {preview && <Offers preview={preview} choose={choose} />}
      </div>
      {preview && <Histograms shape={preview} isEstimate={isEstimate} />}
      {preview && <Exclusions exclusions={preview.exclusions} />}
    </Card>
  );
}

/** What is kept by default, and can be left out with one click. */
function Offers({ preview, choose }: Required<Pick<Props, "preview" | "choose">>) {
  const { failedCheckRuns, unsuccessfulRuns, counts } = preview;
  const offers = [
    {
      setting: "skipUnsuccessful",
      count: unsuccessfulRuns,
      text: `${plural(unsuccessfulRuns, "trajectory")} failed or lost.`,
    },
    {
      setting: "skipFailedCheck",
      count: failedCheckRuns,
      text: `${plural(failedCheckRuns, "trajectory")} submitted on a failed check, which the quality score does not penalise.`,
    },
    {
      setting: "skipMixed",
      count: counts.mixedSamples,
      text: `${percent(counts.mixedSamples / counts.samples)} of samples mix rewrites and original words. Leaving them out also loses the rewrites in them.`,
    },
  ] as const;
  return offers
    .filter(({ count }) => count > 0)
    .map(({ setting, text }) => (
      <Notice
        key={setting}
        tone="warn"
        action={<Button onClick={() => choose({ [setting]: true })}>Leave them out</Button>}
      >
        {text}
      </Notice>
    ));
}

function Figures({
  preview: { counts, done, total },
  isEstimate,
  choices: { window, validation = 0.1 },
}: {
  preview: DatasetPreview;
  isEstimate: boolean;
  choices: Choices;
}) {
  const notes = [
    counts.shortenedSamples + counts.narrowedSamples > 0 &&
      `To fit the limit, ${formatCount(counts.shortenedSamples)} are shortened and ${formatCount(counts.narrowedSamples)} ${window ? "narrowed" : "hold part of a trajectory"}.`,
    counts.unshownMasks > 0 &&
      `A turn is masked ${plural(counts.unshownMasks, "time")} for relying on what its sample does not show.`,
    done === total && splitWarning(counts, validation),
  ];
  return (
    <>
      <Stats
        stats={[
          ["Train samples", counts.train],
          ["Validation", counts.validation],
          [isEstimate ? "Tokens, estimated" : "Tokens", counts.tokens],
          ["Of them trained", counts.trainedTokens],
        ]}
      />
      <p className="text-muted empty:hidden">{notes.filter(Boolean).join(" ")}</p>
    </>
  );
}
