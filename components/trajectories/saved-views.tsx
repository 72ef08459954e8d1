"use client";

import { Bookmark, X } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { deleteViewAction, saveViewAction } from "@/app/trajectories/actions";
import type { SavedView } from "@/lib/trajectory/selection/saved-views";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { Link } from "../ui/link";
import { ErrorNotice, Notice } from "../ui/notice";
import { Popover } from "../ui/popover";

/** `query` is the explorer's current query string. */
export function SavedViews({ views, query }: { views: SavedView[]; query: string }) {
  const { busy, error, run } = useAction();
  const [name, setName] = useState("");
  // The server says that a name is taken, since someone else may have used it since this page was drawn.
  const [takenName, setTakenName] = useState<string>();
  const isTaken = name === takenName;
  function save(replace: boolean): void {
    run(
      async () => {
        const result = await saveViewAction({ name, query, replace });
        setTakenName(!result.ok && result.code === "conflict" ? name : undefined);
        return result;
      },
      () => setName(""),
    );
  }
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    save(false);
  }
  return (
    <Popover
      label={
        <>
          <Bookmark />{" "}
          <span className="max-w-48 truncate">
            {views.find((view) => view.query === query)?.name ?? "Views"}
          </span>
        </>
      }
    >
      {views.length === 0 && (
        <p className="max-w-72 text-muted">
          No views yet. A view keeps filters, order and columns under a name.
        </p>
      )}
      {views.map(({ name: label, query: saved }) => (
        <div key={label} className="flex items-center gap-2">
          <Link
            href={`/trajectories?${saved.replace(/^\?/, "")}`}
            className="max-w-72 flex-1 truncate hover:underline"
          >
            {label}
          </Link>
          <Button
            data-needs="admin"
            tone="quiet"
            className="ml-auto"
            aria-label={`Delete the view ${label}`}
            onClick={() => run(() => deleteViewAction(label))}
          >
            <X />
          </Button>
        </div>
      ))}
      <form data-needs="reviewer" onSubmit={submit} className="flex gap-2">
        <Input
          value={name}
          onChange={({ target }) => setName(target.value)}
          aria-label="Name of the view"
          placeholder="Name this view"
          required
          maxLength={100}
          className="flex-1"
        />
        <Button type="submit" disabled={busy}>
          Save
        </Button>
      </form>
      {isTaken && (
        <Notice
          tone="warn"
          action={
            <Button disabled={busy} onClick={() => save(true)}>
              Replace it
            </Button>
          }
        >
          <span role="alert">A view already has this name.</span>
        </Notice>
      )}
      {takenName === undefined && <ErrorNotice error={error} />}
    </Popover>
  );
}
