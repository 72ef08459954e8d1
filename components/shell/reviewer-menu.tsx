import { UserRound } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { setReviewerAction } from "@/app/review/actions";
import type { Person } from "@/lib/platform/auth/roles";
import { plural } from "@/lib/platform/text/plural";
import { useAction } from "../helpers/use-action";
import { useOutbox } from "../review/session/browser-outbox";
import { Badge } from "../ui/badge";
import { Button, ButtonLink } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Field, Input, textIn } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

/** Who is reviewing, and whether any of their changes are unsaved. */
export function ReviewerMenu({ person }: { person: Person }) {
  const { name: reviewer, userId } = person;
  const [isOpen, setOpen] = useState(false);
  const { busy, error, run } = useAction();
  const { state, count } = useOutbox();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const name = textIn(new FormData(event.currentTarget), "name");
    // A whole new page, so that nothing of the last reviewer's, such as their undo, is left.
    run(
      () => setReviewerAction(name),
      () => window.location.reload(),
    );
  }
  const look = {
    tone: "quiet",
    className: "max-w-36",
    children: (
      <>
        <UserRound className="shrink-0" /> <span className="truncate @max-3xl:hidden">{reviewer}</span>
      </>
    ),
  } as const;
  return (
    <>
      {state === "retrying" && <Badge tone="bad">{plural(count, "change")} unsaved</Badge>}
      {userId ? (
        <ButtonLink {...look} href="/account" aria-label={`Signed in as ${reviewer}`} />
      ) : (
        <Button {...look} aria-label={`Reviewing as ${reviewer}`} onClick={() => setOpen(true)} />
      )}
      {isOpen && (
        <Dialog title="Who is reviewing?" onClose={() => setOpen(false)}>
          <form onSubmit={submit} className="space-y-3">
            <Field label="Your name" hint="It goes on your verdicts, edits and comments from this browser.">
              <Input name="name" required maxLength={60} defaultValue={reviewer} />
            </Field>
            <ErrorNotice error={error} />
            <Button type="submit" tone="primary" disabled={busy || count > 0}>
              {count > 0 ? "Waiting for your changes to be saved…" : "Use this name"}
            </Button>
          </form>
        </Dialog>
      )}
    </>
  );
}
