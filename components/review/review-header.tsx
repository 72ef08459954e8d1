import { ChevronLeft, ChevronRight, EyeOff } from "lucide-react";
import { useRouter } from "next/navigation";
import { formatCount } from "@/lib/platform/text/plural";
import { isBlind, ORDER_NAMES, type Order } from "@/lib/review/queue/orders";
import type { Queue } from "@/lib/review/queue/queue";
import { href, queueHref, turnHref } from "../helpers/href";
import { OutcomeBadge } from "../trajectories/outcome-badge";
import { Badge } from "../ui/badge";
import { Select } from "../ui/field";
import { Link } from "../ui/link";
import { KeyButton } from "./key-button";
import type { Handlers } from "./keys";
import type { Shown } from "./session/session";

export function QueueSelect({ queue: { selection, order } }: { queue: Queue }) {
  const router = useRouter();
  return (
    <Select
      aria-label="Queue"
      className="shrink-0"
      value={order}
      onChange={({ target }) => router.push(queueHref({ selection, order: target.value as Order }))}
    >
      {Object.entries(ORDER_NAMES).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}

export function ReviewHeader({
  queue,
  filter,
  shown: { at, trajectory, remaining },
  handlers,
}: {
  queue: Queue;
  filter: string | null;
  shown: Shown;
  handlers: Handlers;
}) {
  const { selection, order, spotCheck } = queue;
  const blind = isBlind(queue);
  const name = trajectory?.title ?? "Loading…";
  return (
    <div className="col-span-2 flex h-11 items-center gap-3 border-b bg-surface px-4">
      <h1 className="truncate font-semibold">
        {/* The trajectory's own page shows verdicts. */}
        {blind ? (
          name
        ) : (
          <Link href={turnHref(at.trajectoryId, at.turnIndex)} className="hover:underline">
            {name}
          </Link>
        )}
      </h1>
      <span className="min-w-0 flex-1 basis-0 truncate text-muted max-lg:invisible">
        {trajectory && <OutcomeBadge {...trajectory} />}{" "}
        {[trajectory?.model, trajectory?.tournament].filter(Boolean).join(" · ")}
      </span>
      <span className="shrink-0 text-muted tabular-nums">
        {formatCount(remaining)} {blind || order === "disputed" ? "to go" : "pending"}
      </span>
      {filter && (
        <Link className="max-w-48 truncate link" href={href("/trajectories", selection)}>
          in {filter}
        </Link>
      )}
      {spotCheck === undefined ? (
        <QueueSelect queue={queue} />
      ) : (
        <Link href={`/spot-checks/${spotCheck}`} className="flex">
          <Badge tone="accent">
            <EyeOff /> Spot check {spotCheck}, blind
          </Badge>
        </Link>
      )}
      <div className="flex">
        {!blind && (
          <>
            <KeyButton name="approveRest" handlers={handlers} tone="quiet" className="max-xl:hidden">
              Approve the rest
            </KeyButton>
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
          </>
        )}
        <KeyButton
          name="palette"
          handlers={handlers}
          tone="quiet"
          aria-label="Command palette"
          className="max-xl:hidden"
        />
        <KeyButton name="help" handlers={handlers} tone="quiet">
          Keys
        </KeyButton>
      </div>
    </div>
  );
}
