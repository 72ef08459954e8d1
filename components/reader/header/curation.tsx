// Whether a trajectory is trained on, and the buttons that label it or change that.
import { Ban, Lock, StickyNote, Tag, type LucideIcon } from "lucide-react";
import { use } from "react";
import { markNotDuplicateAction } from "@/app/trajectories/[id]/actions";
import { holdOutAction } from "@/app/trajectories/actions";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import type { OpenForm } from "../../curation/bulk-dialog";
import { useAction } from "../../helpers/use-action";
import { Button } from "../../ui/button";
import { Link } from "../../ui/link";
import { ErrorNotice } from "../../ui/notice";
import { keyHint, useKeys, type KeyName } from "../keys";
import { ReadingContext } from "../use-list-item";

interface Props {
  trajectory: TrajectoryRow;
  onOpen: (form: OpenForm) => void;
}

export function CurationButtons({ trajectory, onOpen }: Props) {
  const { id, note, excludedBy, heldOutByHand } = trajectory;
  const { reviewer } = use(ReadingContext);
  const { busy, error, run } = useAction();
  const toggleHoldOut = (): void =>
    run(() => holdOutAction({ trajectoryId: id, whole: "trajectory", heldOut: !heldOutByHand }));
  const buttons: [key: KeyName, icon: LucideIcon, label: string, onPress: () => void][] = [
    ["label", Tag, "Label", () => onOpen({ kind: "label" })],
    ["note", StickyNote, "Note", () => onOpen({ kind: "note", values: { note: note ?? "" } })],
    [
      "exclude",
      Ban,
      excludedBy ? "Include" : "Exclude",
      () => onOpen({ kind: excludedBy ? "include" : "exclude" }),
    ],
    ["holdOut", Lock, heldOutByHand ? "Release" : "Hold out", toggleHoldOut],
  ];
  const isOffered = reviewer !== null;
  useKeys(isOffered && !busy ? Object.fromEntries(buttons.map(([key, , , onPress]) => [key, onPress])) : {});
  if (!isOffered) return null;
  return (
    <>
      <ErrorNotice error={error} />
      {buttons.map(([key, Icon, label, onPress]) => (
        <Button
          key={key}
          tone="quiet"
          className="h-7! px-2! text-xs"
          disabled={busy}
          {...keyHint(key)}
          onClick={onPress}
        >
          <Icon className="size-3.5!" /> <span className="@max-4xl:sr-only">{label}</span>
        </Button>
      ))}
    </>
  );
}

/** Says why no dataset takes it, if none does. */
export function LeftOutNotice({ trajectory }: { trajectory: TrajectoryRow }) {
  const { id, heldOut, heldOutByHand, tournamentHeldOut, excludedBy, exclusionNote, duplicateOf } =
    trajectory;
  const { busy, error, run } = useAction();
  if (!heldOut && !excludedBy && !duplicateOf) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 rounded-md bg-warn-soft px-2 py-1 text-xs text-warn">
      <p className="line-clamp-3 wrap-anywhere">
        {heldOut && "Held out for evaluation, so it enters no dataset. "}
        {tournamentHeldOut && "Its tournament is held out. "}
        {heldOut && !heldOutByHand && !tournamentHeldOut && (
          <>
            Its{" "}
            <Link className="underline" href="/trajectories/held-out">
              task or repository
            </Link>{" "}
            is held out, or a copy of it is.{" "}
          </>
        )}
        {duplicateOf ? (
          <>
            Excluded as a duplicate of{" "}
            <Link className="underline" href={`/trajectories/${duplicateOf}`}>
              another trajectory
            </Link>
            .
          </>
        ) : (
          excludedBy && `${excludedBy} excluded it${exclusionNote ? `: ${exclusionNote}` : "."}`
        )}
      </p>
      {duplicateOf && (
        <Button
          data-needs="reviewer"
          className="h-6! text-ink"
          disabled={busy}
          onClick={() => run(() => markNotDuplicateAction(id))}
        >
          Not a duplicate
        </Button>
      )}
      <ErrorNotice error={error} />
    </div>
  );
}
