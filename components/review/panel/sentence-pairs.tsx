import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { JUDGE } from "@/lib/checks/finding";
import { clippedText } from "@/lib/platform/text/clip";
import { plural } from "@/lib/platform/text/plural";
import type { CitedSentence, Comparison } from "@/lib/review/compare/compare-rewrite";
import type { Sentence } from "@/lib/review/compare/pair-sentences";
import type { TurnView } from "@/lib/review/turn-view";
import { PART_LABELS, type RewritePart, type RewriteText } from "@/lib/trajectory/model/rewrite-text";
import { isFlagging } from "@/lib/turns/severity";
import { isUnsupported, MarkedWords, type Marks } from "../../turn/marked-words";
import { visible } from "../../turn/terminal-text";
import { Thought } from "../../turn/thought";
import { CardTitle } from "../../ui/card";
import { CitationLink, QuotedLine } from "./citations";
import type { Focus } from "./use-focus";

// In characters. A longer original has its dropped sentences folded, and a long sentence cut.
const MAX_UNFOLDED = 450;

interface Props {
  turn: TurnView;
  rewrite: RewriteText;
  rows: Comparison["rows"];
  caption: ReactNode;
  marksIn: (part: RewritePart) => Marks;
  focus: Focus;
}

/** Two columns that share their rows, so that each text reads in order and paired sentences sit side by side. */
export function SentencePairs({ turn, rewrite, rows, caption, marksIn, focus }: Props) {
  const thought = clippedText(turn.thought);
  const hasThought = rows.some(({ original }) => original.length > 0);
  const isLong = thought.length > MAX_UNFOLDED;
  const isClipped = turn.thought.omitted > 0;
  const column = "row-span-full min-w-0 md:grid md:grid-cols-1 md:grid-rows-subgrid";
  return (
    <div
      className={clsx(
        hasThought && "max-md:divide-y md:grid md:divide-x",
        isLong ? "md:grid-cols-[2fr_3fr]" : "md:grid-cols-[1fr_2fr]",
      )}
      style={{ gridTemplateRows: `repeat(${rows.length + 1}, auto)` }}
    >
      {hasThought && (
        <section aria-label="Original thought" className={column}>
          <CardTitle title="Original thought" />
          {isClipped && focus.isUnfolded ? (
            <div className="row-[2/-1]">
              <Thought turn={turn} />
            </div>
          ) : (
            rows.map(({ original }, row) => (
              <Row key={row}>
                {(isLong && !focus.isUnfolded ? foldDropped(original) : original.map((one) => [one])).map(
                  (run) => (
                    <OriginalSentences
                      key={run[0]?.start}
                      {...{ thought, run }}
                      onUnfold={isLong && !focus.isUnfolded ? focus.toggleUnfolded : undefined}
                    />
                  ),
                )}
              </Row>
            ))
          )}
        </section>
      )}
      <section aria-label="Rewrite" className={clsx(hasThought && column)}>
        <CardTitle title="Rewrite">
          {!hasThought && <span className="italic">The agent wrote no reasoning for this turn.</span>}
          {caption}
        </CardTitle>
        {rows.map((row, position) => (
          <Row key={position}>
            {row.rewrite.map((sentence) => (
              <RewriteSentence
                key={`${sentence.part}${sentence.start}`}
                {...{ sentence, hasThought }}
                text={rewrite[sentence.part]}
                marks={marksIn(sentence.part)}
                turnIndex={turn.turnIndex}
                hasNoOutput={turn.comparison?.hasNoOutput ?? false}
              />
            ))}
          </Row>
        ))}
      </section>
    </div>
  );
}

function Row({ children }: { children: ReactNode }) {
  return <div className="border-t py-1 leading-normal max-md:empty:hidden">{children}</div>;
}

/** Each paired sentence alone, then a row's dropped ones as one line. */
function foldDropped(sentences: Sentence[]): Sentence[][] {
  const paired = sentences.filter(({ pair }) => pair !== null).map((one) => [one]);
  return [...paired, sentences.filter(({ pair }) => pair === null)].filter((run) => run.length > 0);
}

function PairLabel({ pair, otherwise }: { pair: number | null; otherwise: string }) {
  return pair === null ? (
    <span className="text-xs text-muted">{otherwise}</span>
  ) : (
    <span
      title="Paired with the sentences of this number"
      className="rounded-full bg-hover px-1.5 text-xs font-medium tabular-nums"
    >
      {pair}
    </span>
  );
}

/** `onUnfold` is given while the original is folded. */
function OriginalSentences({
  thought,
  run,
  onUnfold,
}: {
  thought: string;
  run: Sentence[];
  onUnfold?: () => void;
}) {
  const [first] = run;
  if (!first) return null;
  const { start, pair, changed } = first;
  const edges = [start, ...changed.flatMap((words) => [words.start, words.end]), first.end];
  const words = edges.slice(1).map((to, at) => {
    const piece = visible(thought.slice(edges[at], to));
    return at % 2 === 0 ? (
      piece
    ) : (
      <del key={at} className="bg-bad-soft no-underline">
        {piece}
      </del>
    );
  });
  return (
    <div
      data-pair={pair ?? "dropped"}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-baseline gap-x-2 px-3 py-0.5"
    >
      <p
        className={clsx(
          pair === null && "text-muted",
          !onUnfold ? "verbatim" : pair === null ? "truncate" : "line-clamp-2 wrap-anywhere",
        )}
      >
        {words}
      </p>
      {onUnfold && pair === null ? (
        <button
          type="button"
          onClick={onUnfold}
          aria-label={`Show ${plural(run.length, "dropped sentence")}`}
          className="-my-0.5 min-h-6 text-xs text-accent hover:underline"
        >
          {run.length} dropped
        </button>
      ) : (
        <PairLabel pair={pair} otherwise="dropped" />
      )}
    </div>
  );
}

// The checks whose findings say that the record does not bear a sentence out.
const CLAIM_CHECKS = ["ungrounded", "hindsight", "wrong-outcome"];

function faultOf({ start, end }: Sentence, { specifics, findings }: Marks): string | undefined {
  const overlaps = (one: { start: number; end: number }): boolean => one.start < end && start < one.end;
  const missing = specifics.filter(overlaps).find(isUnsupported);
  if (missing) return missing.standing === "hindsight" ? "not seen yet" : "not seen";
  const flagged = findings.filter((one) => isFlagging(one) && overlaps(one));
  if (flagged.some(({ check }) => CLAIM_CHECKS.includes(check))) return "not supported";
  if (flagged.some(({ check }) => check === JUDGE)) return "faulted by the judge";
}

function Doubt({ title, children }: { title: string; children: ReactNode }) {
  return (
    <span
      title={title}
      className="inline-block rounded border border-dashed border-warn bg-warn-soft px-1 text-xs wrap-anywhere text-warn"
    >
      {children}
    </span>
  );
}

function RewriteSentence({
  sentence,
  text,
  marks,
  hasThought,
  turnIndex,
  hasNoOutput,
}: {
  sentence: CitedSentence;
  text: string;
  marks: Marks;
  hasThought: boolean;
  turnIndex: number;
  hasNoOutput: boolean;
}) {
  const { part, start, end, pair, changed, citations, misplaced } = sentence;
  const fault = faultOf(sentence, marks);
  const link = { turnIndex, onFollow: marks.onFollow };
  return (
    <div
      data-pair={pair ?? "new"}
      className={clsx("flex items-baseline gap-x-2 px-3 py-0.5", fault && "bg-bad-soft")}
    >
      {hasThought && (
        <span className="w-7 shrink-0">
          <PairLabel pair={pair} otherwise="new" />
        </span>
      )}
      <span className="w-[9ch] shrink-0 font-mono text-xs text-muted">
        {text.slice(0, start).trim() === "" && PART_LABELS[part]}
      </span>
      <div className="min-w-0 flex-1">
        <p className="space-x-1">
          <span data-sentence className="verbatim">
            <MarkedWords text={text.slice(start, end)} from={start} marks={{ ...marks, added: changed }} />
          </span>{" "}
          {fault && (
            <strong className="text-xs font-semibold whitespace-nowrap text-bad">
              <X className="inline size-3.5 align-text-bottom" /> {fault}
            </strong>
          )}
          {citations.map(
            (citation, at) =>
              !citation.pieces && (
                <span key={at}>
                  {" "}
                  <CitationLink citation={citation} {...link} />
                </span>
              ),
          )}
          {misplaced.map(({ text: name, origin }, at) => (
            <Doubt key={at} title="The agent had seen this, but not where the sentence says.">
              {origin === "task" ? "not in the task" : "in no command"}: <code>{visible(name)}</code>
            </Doubt>
          ))}
          {part === "obs" && !fault && citations.length + misplaced.length === 0 && (
            <Doubt title="No line could be matched to this sentence. Check it by reading.">
              {hasNoOutput ? "the output was empty" : "no line found"}
            </Doubt>
          )}
        </p>
        {citations.map(
          (citation, at) => citation.pieces && <QuotedLine key={at} citation={citation} {...link} />,
        )}
      </div>
    </div>
  );
}
