import { Pencil, X } from "lucide-react";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import type { OpenForm } from "../../curation/bulk-dialog";
import { useBulkChange } from "../../curation/use-bulk-change";
import { ErrorNotice } from "../../ui/notice";

const ICON_BUTTON = "rounded p-1.5 text-muted hover:text-ink [&>svg]:size-3";

interface Props {
  trajectory: TrajectoryRow;
  onEdit: (form: OpenForm) => void;
}

export function LabelsAndNote({ trajectory: { id, labels, note }, onEdit }: Props) {
  const { busy, error, apply } = useBulkChange({ ids: [id] });
  const sorted = Object.entries(labels).sort(([one], [other]) => one.localeCompare(other));
  if (sorted.length === 0 && note === null) return null;
  return (
    <div
      role="group"
      aria-label="Labels and note"
      tabIndex={0}
      className="flex max-h-14 flex-wrap items-center gap-1.5 overflow-y-auto text-xs"
    >
      {sorted.map(([name, value]) => (
        <span key={name} className="inline-flex min-h-6 items-center rounded bg-hover pl-1.5">
          <span className="text-muted">{name}</span>
          <span className="px-1.5 font-medium wrap-anywhere">{String(value)}</span>
          <button
            type="button"
            data-needs="reviewer"
            aria-label={`Edit the label ${name}`}
            className={ICON_BUTTON}
            onClick={() => onEdit({ kind: "label", values: { name, value: String(value) } })}
          >
            <Pencil />
          </button>
          <button
            type="button"
            data-needs="reviewer"
            aria-label={`Remove the label ${name}`}
            className={ICON_BUTTON}
            disabled={busy}
            onClick={() => apply({ kind: "label", name, value: null })}
          >
            <X />
          </button>
        </span>
      ))}
      {note !== null && <p className="border-l-2 pl-2 wrap-anywhere whitespace-pre-wrap">{note}</p>}
      <ErrorNotice error={error} />
    </div>
  );
}
