import type { Opening } from "@/lib/review/turn-view";
import type { TrajectoryRow } from "@/lib/trajectory/trajectory-row";
import { Messages } from "../turn/messages";
import { Card } from "../ui/card";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";

export function TrajectoryOpening({ trajectory, opening }: { trajectory: TrajectoryRow; opening: Opening }) {
  const turn = { trajectoryId: trajectory.id, turnIndex: 1 };
  return (
    <>
      <Card className="divide-y overflow-hidden">
        {opening.system && (
          <Disclosure title="System prompt">
            <Messages messages={[opening.system]} address={{ ...turn, part: "system" }} />
          </Disclosure>
        )}
        <Disclosure title="Task" open>
          <Messages messages={opening.task} address={{ ...turn, part: "observation" }} />
        </Disclosure>
      </Card>
      {trajectory.turns === 0 && (
        <Notice>
          This run has no turns{trajectory.exitStatus && `: it ended with ${trajectory.exitStatus}`}.
        </Notice>
      )}
    </>
  );
}
