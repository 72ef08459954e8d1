import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { Selection } from "@/lib/trajectory/selection";
import type { TurnRef } from "@/lib/trajectory/status";
import { reviewHref } from "../ui/href";
import { savesSettled } from "./save-queue";

export interface Position {
  turnIndex: number;
  /** On the way to another page. Keys are off, so that none lands on the turn that is being left. */
  leaving: boolean;
  goToTurn: (turnIndex: number) => void;
  /** With no trajectory, to the first pending turn, or to the end of the queue. */
  leaveFor: (trajectoryId: string | null, turnIndex?: number) => void;
}

export function usePosition(selection: Selection, start: TurnRef): Position {
  const router = useRouter();
  const [turnIndex, goToTurn] = useState(start.turnIndex);
  const [leaving, setLeaving] = useState(false);

  const address = reviewHref(selection, start.trajectoryId, turnIndex);
  useEffect(() => window.history.replaceState(null, "", address), [address]);

  function leaveFor(trajectoryId: string | null, turn?: number): void {
    setLeaving(true);
    // The next page is read from the database, so it has to wait for what is on its way there.
    void savesSettled().then(() => router.push(reviewHref(selection, trajectoryId, turn)));
  }

  return { turnIndex, leaving, goToTurn, leaveFor };
}
