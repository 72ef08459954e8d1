import { useState } from "react";
import { plural } from "@/lib/platform/text/plural";
import type { Landmarks } from "@/lib/review/reader/landmarks";
import { taskTitle } from "@/lib/trajectory/model/titles";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { BulkDialog, type OpenForm } from "../../curation/bulk-dialog";
import { OutcomeBadge } from "../../trajectories/outcome-badge";
import { CurationButtons, LeftOutNotice } from "./curation";
import { LabelsAndNote } from "./labels-and-note";
import { NeighborLinks } from "./neighbors";
import { RiskMenu } from "./risks";
import { Summary } from "./summary";

interface Props {
  trajectory: TrajectoryRow;
  landmarks: Landmarks;
  list: string | null;
}

export function Header({ trajectory, landmarks, list }: Props) {
  const { id, title, task, tournament, model, turns, cost } = trajectory;
  const [form, setForm] = useState<OpenForm | null>(null);
  const taskName = task && taskTitle({ ...trajectory, task });
  const about = [
    tournament ?? (taskName !== title && taskName),
    model,
    plural(turns, "turn"),
    cost && `$${cost.toFixed(2)}`,
  ];
  return (
    <div className="@container space-y-1">
      <div className="flex items-center gap-2">
        <h1 title={title} className="truncate text-base font-semibold tracking-tight">
          {title}
        </h1>
        <OutcomeBadge {...trajectory} />
        <div className="ml-auto flex shrink-0 items-center">
          <CurationButtons trajectory={trajectory} onOpen={setForm} />
          <NeighborLinks trajectoryId={id} list={list} />
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-x-3 text-xs">
        <p className="truncate leading-6 text-muted">{about.filter(Boolean).join(" · ")}</p>
        <RiskMenu trajectoryId={id} risks={landmarks.risks} />
        <LabelsAndNote trajectory={trajectory} onEdit={setForm} />
      </div>
      <Summary trajectoryId={id} landmarks={landmarks} />
      <LeftOutNotice trajectory={trajectory} />
      {form && <BulkDialog {...form} selection={{ ids: [id] }} size={1} onClose={() => setForm(null)} />}
    </div>
  );
}
