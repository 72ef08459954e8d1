// What a reviewer can do to the turn on screen. Each shows at once, goes to the outbox, and can be undone.
import { v4 as uuid } from "uuid";
import type { Version } from "@/lib/review/history";
import { isBlind, queueKey } from "@/lib/review/queue/orders";
import type { TurnView } from "@/lib/review/turn-view";
import type { Decision, ReviewStep, VersionName } from "@/lib/review/verdicts/change";
import type { RewriteText } from "@/lib/trajectory/model/rewrite-text";
import { turnKey, turnRef } from "@/lib/trajectory/model/status";
import { isBlocking } from "@/lib/turns/severity";
import { rewriteRef, type Session } from "./session";
import { pushUndo, type Undo } from "./undo-stack";

// A longer time means that the reviewer was away, so it is not recorded.
const MAX_READING_SECONDS = 600;

type Sender = Pick<Session, "outbox" | "queue" | "reviewer">;

function submit({ outbox, queue, reviewer }: Sender, turn: TurnView, step: ReviewStep): string {
  const requestId = uuid();
  outbox.send({ ...turnRef(turn), requestId, queue, step }, reviewer);
  return requestId;
}

/** An unsaved edit has no version number yet, so it is named by its request id. */
export function versionOnScreen({ outbox }: Session, turn: TurnView): VersionName {
  const last = outbox.unsaved.findLast(
    (one) => turnKey(one) === turnKey(turn) && (one.step.kind === "edit" || one.step.kind === "restore"),
  );
  if (last?.step.kind === "restore") return last.step.version;
  return last ? last.requestId : (turn.rewrite?.version ?? null);
}

export function canApprove({ rewrite }: TurnView): boolean {
  return rewrite !== null && !rewrite.findings.some(isBlocking);
}

function finishTurn(session: Session, before: TurnView, after: TurnView, step: ReviewStep): void {
  const wasWaiting = before.status === "pending" || session.upcoming.isWaiting(rewriteRef(before));
  pushUndo({ queue: queueKey(session.queue), before, step, wasWaiting });
  session.upcoming.markJudged(rewriteRef(before), true);
  session.showOptimistically(after, wasWaiting ? -1 : 0);
  session.moveOn();
}

export function giveVerdict(session: Session, turn: TurnView, verdict: Decision): void {
  const elapsed = (Date.now() - session.shownSince) / 1000;
  const seconds = elapsed >= 0 && elapsed < MAX_READING_SECONDS ? elapsed : undefined;
  const requestId = submit(session, turn, {
    kind: "verdict",
    version: versionOnScreen(session, turn),
    textHash: turn.rewrite?.textHash,
    verdict,
    seconds,
  });
  const status = !turn.rewrite ? turn.status : verdict.decision === "approve" ? "approved" : "rejected";
  finishTurn(session, turn, { ...turn, status }, { kind: "retract", of: requestId });
}

/** In a spot check, a correction is the answer, and counts as a defect. */
export function saveEdit(session: Session, turn: TurnView, text: RewriteText, replaces: VersionName): void {
  const requestId = submit(session, turn, { kind: "edit", replaces, text });
  const undoStep: ReviewStep = { kind: "restore", replaces: requestId, version: replaces };
  if (session.queue.spotCheck !== undefined)
    return finishTurn(session, turn, { ...turn, status: "rejected" }, undoStep);
  pushUndo({ queue: queueKey(session.queue), before: turn, step: undoStep, wasWaiting: false });
  const version = (turn.rewrite?.version ?? 0) + 1;
  const rewrite = {
    ...text,
    version,
    origin: "person" as const,
    author: session.reviewer,
    findings: [],
    specifics: [],
  };
  session.showOptimistically({ ...turn, status: "pending", rewrite, comparison: null });
}

const reviewersOf = (version?: Version): string[] => version?.verdicts.map(({ reviewer }) => reviewer) ?? [];

/** Makes an earlier version current again, with the verdicts that it had. */
export function restore(session: Session, turn: TurnView, rewrite: Version, current?: Version): void {
  const replaces = versionOnScreen(session, turn);
  const { version } = rewrite;
  submit(session, turn, { kind: "restore", replaces, version, seenReviewers: reviewersOf(current) });
  pushUndo({
    queue: queueKey(session.queue),
    before: turn,
    step: { kind: "restore", replaces: version, version: replaces, seenReviewers: reviewersOf(rewrite) },
    wasWaiting: false,
  });
  session.showOptimistically({ ...turn, rewrite, comparison: null });
}

export function skip(session: Session): void {
  const { at, turn } = session.shown;
  if (turn?.rewrite && turn.status === "pending" && !isBlind(session.queue))
    submit(session, turn, { kind: "skip", version: turn.rewrite.version });
  session.upcoming.skip(at);
  session.moveOn();
}

export function addComment(session: Session, turn: TurnView, text: string): void {
  const id = submit(session, turn, { kind: "comment", text });
  session.showOptimistically({
    ...turn,
    comments: [...turn.comments, { id, author: session.reviewer, text }],
  });
}

export function withdrawVerdict(session: Session, turn: TurnView, requestId: string): void {
  submit(session, turn, { kind: "retract", of: requestId });
  session.upcoming.markJudged(rewriteRef(turn), false);
}

function showExclusion(session: Session, turn: TurnView, isExcluded: boolean, note?: string): void {
  session.cache.changeTrajectory(turn.trajectoryId, {
    excludedBy: isExcluded ? session.reviewer : null,
    exclusionNote: note ?? null,
  });
  session.showOptimistically(turn);
}

export function setExcluded(session: Session, turn: TurnView, isExcluded: boolean, note?: string): void {
  submit(session, turn, { kind: "exclude", isExcluded, note });
  pushUndo({
    queue: queueKey(session.queue),
    before: turn,
    step: { kind: "exclude", isExcluded: !isExcluded },
    wasWaiting: false,
  });
  showExclusion(session, turn, isExcluded, note);
  if (isExcluded) session.moveOn();
}

/** Also for when the queue has ended, and there is no session. */
export function sendUndo(sender: Sender, { before, step }: Undo): void {
  submit(sender, before, step);
}

export function undo(session: Session, last: Undo): void {
  const { before, step, wasWaiting } = last;
  sendUndo(session, last);
  if (wasWaiting) session.upcoming.markJudged(rewriteRef(before), false);
  if (step.kind === "exclude") showExclusion(session, before, step.isExcluded);
  session.goTo(before);
  session.showOptimistically(before, wasWaiting ? 1 : 0);
}
