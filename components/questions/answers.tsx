import type { ReactNode } from "react";
import {
  ANSWER_VALUES,
  type Answer,
  type AnswerValue,
  type AskRequest,
  type QuestionSummary,
} from "@/lib/curation/questions/question";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { href, turnHref } from "../helpers/href";
import { Badge, type SoftTone } from "../ui/badge";
import { ButtonLink } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { AskTheRest } from "./ask-the-rest";

// Whether yes is good depends on the question.
const TONES: Record<AnswerValue, SoftTone> = { yes: "accent", no: "neutral", unsure: "warn" };

function AnswerItem({ answer: given, children }: { answer: Answer; children: ReactNode }) {
  const { answer, trajectoryId, turn, reason, shortened } = given;
  return (
    <li className="grid grid-cols-[3.25rem_minmax(0,1fr)] items-start gap-x-2 border-t px-3 py-2">
      <Badge tone={TONES[answer]} className="justify-center">
        {answer}
      </Badge>
      <div className="wrap-anywhere">
        <p className="font-medium">{children}</p>
        <p className="text-muted">
          {reason}{" "}
          <Link className="whitespace-nowrap link" href={turnHref(trajectoryId, turn)}>
            Turn {turn}
          </Link>
          {shortened && <span className="text-xs"> · read shortened</span>}
        </p>
      </div>
    </li>
  );
}

export function TrajectoryAnswers({ answers }: { answers: Answer[] }) {
  if (answers.length === 0) return null;
  return (
    <Card aria-label="A model’s answers">
      <CardTitle title="A model’s answers" />
      <ul className="text-xs">
        {answers.map((answer) => (
          <AnswerItem key={answer.name} answer={answer}>
            {answer.question}{" "}
            <span className="font-normal text-muted">
              {answer.name} · {answer.model}
            </span>
          </AnswerItem>
        ))}
      </ul>
    </Card>
  );
}

interface Props {
  request: AskRequest;
  summary: QuestionSummary;
  isAtWork: boolean;
}

export function QuestionResults({ request, summary, isAtWork }: Props) {
  const { name, question, selection } = request;
  const { labels, labelledByOthers, failures, answers, remaining, remainingCost } = summary;
  const labelledHref = (value: AnswerValue): string =>
    href("/trajectories", {
      ...selection,
      where: `${selection.where ?? ""} label.${name}:${value} -is:excluded`.trim(),
    });
  return (
    <>
      <Card aria-label="Question" className="space-y-3 p-4">
        <div className="flex items-start gap-3">
          <p className="min-w-0 flex-1 font-medium wrap-anywhere whitespace-pre-line">{question}</p>
          <ButtonLink href={href("/ask", { ...selection, name })}>Change the question</ButtonLink>
        </div>
        <p className="flex flex-wrap gap-x-4 text-muted">
          <span className="font-mono text-xs leading-5">label.{name}</span>
          {ANSWER_VALUES.map((value) =>
            labels[value] === 0 ? (
              <span key={value}>0 {value}</span>
            ) : (
              <Link key={value} className="link" href={labelledHref(value)}>
                {formatCount(labels[value])} {value}
              </Link>
            ),
          )}
          {labelledByOthers > 0 &&
            `Set by hand or from a file, and not asked: ${formatCount(labelledByOthers)}`}
        </p>
      </Card>
      {failures.map(({ error, trajectories }) => (
        <Notice key={error} tone="warn">
          {plural(trajectories, "trajectory")} failed, and will be tried by the next job: {error}
        </Notice>
      ))}
      {remaining > 0 && !isAtWork && <AskTheRest {...{ request, remaining, remainingCost }} />}
      {answers.length > 0 && (
        <Card aria-label="Answers">
          <CardTitle title={`${plural(answers.length, "answer")} to read`}>
            Each trajectory’s page shows its own
          </CardTitle>
          <ul>
            {answers.map((answer) => (
              <AnswerItem key={answer.trajectoryId} answer={answer}>
                {answer.trajectoryTitle}
              </AnswerItem>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
