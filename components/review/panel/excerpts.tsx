import clsx from "clsx";
import type { ExcerptLine, Pieces } from "@/lib/review/compare/excerpt";
import type { MessageView } from "@/lib/review/display/message-view";
import type { TextAddress } from "@/lib/review/whole-text";
import { FoldedText } from "../../turn/folded-text";
import { MessageFacts } from "../../turn/messages";
import { TerminalText, withoutColors } from "../../turn/terminal-text";

interface Props {
  messages: MessageView[];
  excerpts: ExcerptLine[][];
  address: TextAddress;
  isUnfolded: boolean;
}

/** An observation, folded to the lines that the rewrite relies on. */
export function Excerpts({ messages, excerpts, address, isUnfolded }: Props) {
  return (
    <div
      key={String(isUnfolded)}
      ref={isUnfolded ? takeFocus : undefined}
      tabIndex={0}
      className="max-h-[55vh] divide-y overflow-y-auto bg-sunken text-xs"
    >
      {messages.map((message, position) => (
        <div key={position}>
          {messages.length > 1 && (
            <div className="-mb-1.5 flex flex-wrap items-center gap-2 px-3 pt-1.5 text-muted">
              {message.notice ? "The scaffold dropped a reply here, and said:" : `#${position + 1}`}
              <MessageFacts message={message} />
            </div>
          )}
          {message.lines === 0 ? (
            <p className="px-3 py-2 text-muted italic">No output</p>
          ) : (
            <div className="[&_button]:pl-15">
              <FoldedText
                text={message.text}
                lines={message.lines}
                kept={excerpts[position] ?? []}
                address={{ ...address, message: position }}
                renderLine={numberedLine}
                isUnfolded={isUnfolded}
              />
            </div>
          )}
        </div>
      ))}
    </div>
  );
}

/** So that the arrow keys scroll it. */
function takeFocus(box: HTMLElement | null): void {
  box?.focus({ preventScroll: true });
}

function numberedLine({ line, text, basis, pieces }: ExcerptLine) {
  // The marks are placed in the line as it was cut, so they do not fit it once it is unfolded.
  const isMarked = pieces?.join("") === text;
  return (
    <div
      data-cited={basis}
      className={clsx("flex pr-3", basis && "bg-surface shadow-[inset_2px_0_var(--color-accent)]")}
    >
      <span
        className={clsx("w-15 shrink-0 pr-3 text-right select-none", basis ? "text-accent" : "text-muted")}
      >
        L{line + 1}
      </span>
      <span className="min-w-0">
        {isMarked ? <MarkedLine pieces={pieces} /> : <TerminalText text={text.replace(/\r$/, "")} />}
      </span>
    </div>
  );
}

export function MarkedLine({ pieces }: { pieces: Pieces }) {
  return pieces.map((piece, at) =>
    at % 2 === 0 ? (
      withoutColors(piece)
    ) : (
      <mark key={at} className="rounded-xs bg-accent-soft font-semibold text-ink">
        {withoutColors(piece)}
      </mark>
    ),
  );
}
