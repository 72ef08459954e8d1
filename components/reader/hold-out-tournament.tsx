"use client";

import { holdOutAction } from "@/app/trajectories/actions";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";

export function HoldOutTournament({ trajectoryId, isHeld }: { trajectoryId: string; isHeld: boolean }) {
  const { busy, error, run } = useAction();
  return (
    <>
      <Button
        data-needs="reviewer"
        disabled={busy}
        onClick={() => run(() => holdOutAction({ trajectoryId, whole: "tournament", heldOut: !isHeld }))}
      >
        {isHeld ? "Stop holding" : "Hold"} out the tournament
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}
