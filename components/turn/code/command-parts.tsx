import clsx from "clsx";
import { Circle, CircleCheck, CircleDot, CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import type { Argument } from "@/lib/review/display/calls/arguments";
import type { Todo } from "@/lib/review/display/calls/read-call";
import type { CommandPart, CommandView } from "@/lib/review/display/command-view";
import { visible } from "../terminal-text";
import { FileDiff, FilePath, FileTitle } from "./file-diff";
import { Tokens } from "./tokens";

/** A command, drawn as what it is. Its other arguments go at the top, where a fold cannot hide them. */
export function CommandParts({ command: { name, parts, rest } }: { command: CommandView }) {
  const [first] = parts;
  const others = rest.length > 0 && <ArgumentList list={rest} />;
  return (
    <div className="py-1 text-xs leading-[1.6]">
      {(!first || first.kind === "code" || first.kind === "todos") && <Title name={name}>{others}</Title>}
      {parts.map((part, at) => (
        <Part
          key={at}
          part={part}
          name={first?.kind === "shell" ? "" : name}
          isFirst={at === 0}
          others={at === 0 && others}
        />
      ))}
    </div>
  );
}

/** Its right margin leaves room for the button that shows the raw call. */
function Title({ name, children }: { name: string; children?: ReactNode }) {
  return (
    <div className="flex flex-wrap items-baseline gap-x-2 py-1 pr-14 pl-3">
      {name && <span className="font-mono verbatim text-(--code-token-function)">{visible(name)}</span>}
      {children}
    </div>
  );
}

function Part({
  part,
  name,
  isFirst,
  others,
}: {
  part: CommandPart;
  name: string;
  isFirst: boolean;
  others: ReactNode;
}) {
  switch (part.kind) {
    case "shell":
      return (
        <div className="flex gap-2 py-1 pr-14 pl-3">
          <span aria-hidden className={clsx("font-mono text-muted select-none", !isFirst && "invisible")}>
            $
          </span>
          <div className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-6">
            <code className="min-w-0 font-mono verbatim">
              <Tokens tokens={part.tokens} />
            </code>
            {others}
          </div>
        </div>
      );
    case "code":
      return (
        <code className="mr-3 ml-3.5 block border-l-2 pl-3 font-mono verbatim [tab-size:4]">
          <Tokens tokens={part.tokens} />
        </code>
      );
    case "file":
      return (
        <>
          <Title name={name}>
            <FileTitle file={part.file} />
            {others}
          </Title>
          <FileDiff file={part.file} />
        </>
      );
    case "view":
      return (
        <Title name={name}>
          <FilePath path={part.path} />
          {part.range && (
            <span className="text-muted">
              {part.range.includes("-") ? "lines" : "at line"} {part.range}
            </span>
          )}
          {others}
        </Title>
      );
    case "search":
      return (
        <Title name={name}>
          {part.pattern !== null && (
            <code className="min-w-0 rounded bg-hover px-1 font-mono verbatim">{visible(part.pattern)}</code>
          )}
          {part.pattern !== null && part.place !== null && <span className="text-muted">in</span>}
          {part.place !== null && <FilePath path={part.place} />}
          {others}
        </Title>
      );
    case "todos":
      return (
        <ul className="space-y-0.5 px-3 pb-1">
          {part.items.map((item, at) => (
            <TodoItem key={at} {...item} />
          ))}
        </ul>
      );
  }
}

const TODO_ICONS = new Map([
  ["completed", { Icon: CircleCheck, color: "text-good" }],
  ["done", { Icon: CircleCheck, color: "text-good" }],
  ["in_progress", { Icon: CircleDot, color: "text-accent" }],
  ["cancelled", { Icon: CircleSlash, color: "text-muted" }],
  ["pending", { Icon: Circle, color: "text-muted" }],
]);

function TodoItem({ text, status, details }: Todo) {
  const { Icon = Circle, color = "text-muted" } = TODO_ICONS.get(status) ?? {};
  const aside = [!TODO_ICONS.has(status) && status, details].filter(Boolean).join(", ");
  return (
    <li className="flex gap-2">
      <Icon
        role="img"
        aria-hidden={false}
        aria-label={status.replace("_", " ") || "pending"}
        className={clsx("mt-[0.25em] size-3.5 shrink-0", color)}
      />
      <span className="min-w-0 verbatim">
        {visible(text)} {aside && <span className="ml-1 text-muted">{visible(aside)}</span>}
      </span>
    </li>
  );
}

/** Short values share a line, since most are settings such as a time limit. */
function ArgumentList({ list }: { list: Argument[] }) {
  return (
    <dl className="flex min-w-0 flex-wrap gap-x-4">
      {list.map(({ name, value }) => (
        <div key={name} className={clsx("flex min-w-0 gap-1.5", value.includes("\n") && "w-full")}>
          <dt className="max-w-48 shrink-0 verbatim text-muted">{visible(name)}</dt>
          <dd className="min-w-0 font-mono verbatim">{visible(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
