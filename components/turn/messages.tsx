import { plural } from "@/lib/platform/text/plural";
import type { MessageView } from "@/lib/review/display/message-view";
import type { TextAddress } from "@/lib/review/whole-text";
import { Badge } from "../ui/badge";
import { ClippedText } from "./clipped-text";
import { Fold } from "./fold";
import { FoldedText } from "./folded-text";
import { Markdown } from "./markdown";

interface Props {
  messages: MessageView[];
  address: TextAddress;
  /** Label even a lone message, when no title above does. */
  labelled?: boolean;
  /** Show a long one's end first, where a test run says how it went. */
  fromEnd?: boolean;
}

/** An observation or a result: one message, or one for each of several parallel calls. */
export function Messages({ messages, address, labelled = false, fromEnd = false }: Props) {
  const results = messages.filter(({ notice }) => !notice);
  const height = messages.length > 1 ? "max-h-40" : "max-h-72";
  const isCapped = !labelled && messages.length > 2;
  return (
    <div
      className={`divide-y bg-sunken ${isCapped ? "max-h-64 overflow-y-auto" : ""}`}
      tabIndex={isCapped ? 0 : undefined}
    >
      {messages.map((message, position) => (
        <div key={position}>
          {(labelled || messages.length > 1) && (
            <div className="flex flex-wrap items-center gap-2 px-3 pt-2 text-xs text-muted">
              {message.notice ? (
                <DroppedReply />
              ) : results.length > 1 ? (
                `${results.indexOf(message) + 1} of ${results.length}`
              ) : (
                labelled && "Result"
              )}
              <MessageFacts message={message} />
            </div>
          )}
          <MessageText {...{ message, height, fromEnd }} address={{ ...address, message: position }} />
        </div>
      ))}
    </div>
  );
}

function MessageText({
  message,
  address,
  height,
  fromEnd,
}: {
  message: MessageView;
  address: TextAddress;
  height: string;
  fromEnd: boolean;
}) {
  const { text, lines, kept, markdown, returnCode } = message;
  if (kept) return <FoldedText {...{ text, address, lines, kept }} />;
  return (
    <Fold
      height={markdown ? "max-h-80" : height}
      fromEnd={fromEnd || Boolean(returnCode)}
      label={`Unfold ${plural(lines, "line")}`}
    >
      {markdown ? (
        <Markdown nodes={markdown} className="bg-surface px-3 py-2" />
      ) : (
        // Not a pre, whose first line break HTML would drop.
        <div className="px-3 py-2 font-mono text-xs leading-[1.6] verbatim">
          {lines === 0 ? (
            <span className="font-sans text-muted italic">No output</span>
          ) : (
            <ClippedText {...{ text, address }} />
          )}
        </div>
      )}
    </Fold>
  );
}

function DroppedReply() {
  return (
    <>
      <Badge tone="warn">Refused reply</Badge> The scaffold dropped a reply here, and said:
    </>
  );
}

export function MessageFacts({ message: { returnCode, limitNote } }: { message: MessageView }) {
  return (
    <>
      {returnCode !== null && (
        <Badge tone={returnCode === 0 ? "neutral" : "bad"}>Returned {returnCode}</Badge>
      )}
      {limitNote && <span className="ml-auto">{limitNote}</span>}
    </>
  );
}
