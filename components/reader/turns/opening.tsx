import { plural } from "@/lib/platform/text/plural";
import type { Opening } from "@/lib/review/turn-view";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { Messages } from "../../turn/messages";
import { Card } from "../../ui/card";
import { Disclosure } from "../../ui/disclosure";
import { Notice } from "../../ui/notice";

/** What came before the first turn. */
export function RunOpening({ trajectory, opening }: { trajectory: TrajectoryRow; opening: Opening }) {
  const turn = { trajectoryId: trajectory.id, turnIndex: 1 };
  return (
    <div className="space-y-3">
      {opening.secretKinds.length > 0 && (
        <Notice tone="warn">
          Its text holds {plural(trajectory.secrets, "likely secret")} ({opening.secretKinds.join(", ")}),
          which prompts and exports mask. Revoke any that still works.
        </Notice>
      )}
      {trajectory.lacksOriginal && (
        <Notice>
          Its replies were already rewritten. Import the original trajectory to compare them with its
          thoughts.
        </Notice>
      )}
      <Card className="divide-y overflow-hidden">
        {opening.system && (
          <Disclosure title="System prompt">
            <div data-part="system">
              <Messages messages={[opening.system]} address={{ ...turn, part: "system" }} />
            </div>
          </Disclosure>
        )}
        <Disclosure title="Task" open>
          <div data-part="task">
            <Messages messages={opening.task} address={{ ...turn, part: "observation" }} />
          </div>
        </Disclosure>
      </Card>
    </div>
  );
}
