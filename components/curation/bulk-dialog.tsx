import { useId, type ComponentProps, type ReactNode, type SubmitEvent } from "react";
import useSWR from "swr";
import type { BulkChange } from "@/lib/curation/bulk/bulk-change";
import { labelValueOf } from "@/lib/curation/labels/label";
import { plural } from "@/lib/platform/text/plural";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { fetchJson } from "../helpers/fetch-json";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { CONTROL, Field, Input, textIn } from "../ui/field";
import { ErrorNotice } from "../ui/notice";
import { useBulkChange } from "./use-bulk-change";

type Values = Partial<Record<"name" | "value" | "note", string>>;

interface Form {
  /** In the menu, and on the button that sends it. */
  verb: string;
  title: (trajectories: string) => string;
  about?: string;
  fields?: (values: Values) => ReactNode;
  change: (text: (name: string) => string) => BulkChange;
}

export const FORMS: Record<BulkChange["kind"], Form> = {
  label: {
    verb: "Label",
    title: (trajectories) => `Label ${trajectories}`,
    fields: ({ name, value }) => (
      <>
        <Field label="Name" hint="One word, such as difficulty. Filter by it with label.difficulty:hard.">
          <NameInput of="labels" name="name" defaultValue={name} readOnly={name !== undefined} required />
        </Field>
        <Field label="Value" hint="Text, a number, true or false. Leave it empty to remove the label.">
          <Input name="value" defaultValue={value} autoFocus={name !== undefined} autoComplete="off" />
        </Field>
      </>
    ),
    change: (text) => ({
      kind: "label",
      name: text("name"),
      value: text("value") ? labelValueOf(text("value")) : null,
    }),
  },
  note: {
    verb: "Set note",
    title: (trajectories) => `Set the note on ${trajectories}`,
    fields: ({ note }) => (
      <Field label="Note" hint="It replaces any earlier note. Leave it empty to remove that.">
        <textarea name="note" rows={4} defaultValue={note} className={`${CONTROL} py-1.5`} />
      </Field>
    ),
    change: (text) => ({ kind: "note", note: text("note") }),
  },
  "add-to-collection": {
    verb: "Add to collection",
    title: (trajectories) => `Add ${trajectories} to a collection`,
    fields: () => (
      <Field label="Collection" hint="A new name makes a new collection. They also stay where they are.">
        <NameInput of="collections" name="collection" required />
      </Field>
    ),
    change: (text) => ({ kind: "add-to-collection", collection: text("collection") }),
  },
  exclude: {
    verb: "Exclude",
    title: (trajectories) => `Exclude ${trajectories}`,
    about:
      "An excluded trajectory is not rewritten, reviewed or trained on. It keeps any rewrites and verdicts.",
    fields: () => (
      <Field label="Reason" hint="Optional. It is shown on the trajectory’s page.">
        <Input name="reason" autoComplete="off" />
      </Field>
    ),
    change: (text) => ({ kind: "exclude", reason: text("reason") }),
  },
  include: {
    verb: "Include",
    title: (trajectories) => `Include ${trajectories}`,
    about:
      "This brings back what was excluded, whoever excluded it. A duplicate comes back only if it is chosen by itself.",
    change: () => ({ kind: "include" }),
  },
  "hold-out": {
    verb: "Hold out",
    title: (trajectories) => `Hold out ${trajectories}`,
    about:
      "A held-out trajectory enters no dataset. To cover other runs of its task, and later imports, hold out a list of tasks instead.",
    change: () => ({ kind: "hold-out" }),
  },
  release: {
    verb: "Release",
    title: (trajectories) => `Release ${trajectories}`,
    about:
      "This ends a hold-out that was set by hand. A held-out task list, repository or tournament still holds.",
    change: () => ({ kind: "release" }),
  },
};

/** Suggests the names in use, so that a slip does not make a second one. */
function NameInput({ of, ...props }: ComponentProps<"input"> & { of: "labels" | "collections" }) {
  const list = useId();
  const { data } = useSWR("/api/names", fetchJson<Record<typeof of, string[]>>);
  return (
    <>
      <Input list={list} autoComplete="off" {...props} />
      <datalist id={list}>
        {data?.[of].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export interface OpenForm {
  kind: BulkChange["kind"];
  /** What its fields start with. */
  values?: Values;
}

/** In trajectories. Nothing is changed before its number has been shown. */
export type SelectionSize = number | "counting" | "failed";

interface Props extends OpenForm {
  selection: Selection;
  size: SelectionSize;
  onClose: () => void;
}

export function BulkDialog({ kind, values = {}, selection, size, onClose }: Props) {
  const { busy, error, apply } = useBulkChange(selection);
  const { verb, title, about, fields, change } = FORMS[kind];
  const isCounted = typeof size === "number";
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    apply(
      change((name) => textIn(form, name)),
      onClose,
    );
  }
  return (
    <Dialog title={title(isCounted ? plural(size, "trajectory") : "all that match")} onClose={onClose}>
      <form onSubmit={submit} className="space-y-3">
        {about && <p className="text-muted">{about}</p>}
        {fields?.(values)}
        <ErrorNotice error={error} />
        <Button type="submit" tone="primary" disabled={busy || !isCounted}>
          {busy ? "Working…" : size === "counting" ? "Counting…" : verb}
        </Button>
        {size === "failed" && <ErrorNotice error="They could not be counted. Reload the page." />}
      </form>
    </Dialog>
  );
}
