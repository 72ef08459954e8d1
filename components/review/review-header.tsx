import { ChevronLeft, ChevronRight } from "lucide-react";
import Link from "next/link";
import { formatCount } from "@/lib/platform/text/plural";
import type { TrajectoryRow } from "@/lib/trajectory/trajectory-row";
import { OutcomeBadge } from "../trajectories/outcome-badge";
import { turnHref } from "../ui/href";
import { KeyButton } from "./key-button";
import type { Handlers } from "./keys";

interface Props {
  trajectory: TrajectoryRow;
  turnIndex: number;
  pending: number;
  handlers: Handlers;
}

export function ReviewHeader({ trajectory, turnIndex, pending, handlers }: Props) {
  return (
    <div className="col-span-2 flex h-11 items-center gap-3 border-b bg-surface px-4">
      <h1 className="truncate font-semibold">
        <Link prefetch={false} href={turnHref(trajectory.id, turnIndex)} className="hover:underline">
          {trajectory.name}
        </Link>
      </h1>
      <span className="truncate text-muted max-lg:hidden">
        {[trajectory.model, trajectory.tournament].filter(Boolean).join(" · ")}
      </span>
      <OutcomeBadge {...trajectory} />
      <span className="ml-auto shrink-0 text-muted tabular-nums">{formatCount(pending)} pending</span>
      <div className="flex">
        <KeyButton
          name="previousTrajectory"
          handlers={handlers}
          tone="quiet"
          aria-label="Previous trajectory"
        >
          <ChevronLeft />
        </KeyButton>
        <KeyButton name="nextTrajectory" handlers={handlers} tone="quiet" aria-label="Next trajectory">
          <ChevronRight />
        </KeyButton>
        <KeyButton name="help" handlers={handlers} tone="quiet">
          Keys
        </KeyButton>
      </div>
    </div>
  );
}
