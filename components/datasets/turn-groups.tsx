import type { TurnGroup } from "@/lib/datasets/compare-datasets";
import { plural } from "@/lib/platform/text/plural";
import { turnKey } from "@/lib/trajectory/model/status";
import { turnTitle, type Titles } from "@/lib/trajectory/model/titles";
import { turnHref } from "../helpers/href";
import { Disclosure } from "../ui/disclosure";
import { Link } from "../ui/link";

/** Each group expands to show some of its turns. */
export function TurnGroups({ groups, titles }: { groups: TurnGroup[]; titles?: Titles }) {
  return groups.map(({ name, turns, examples }) => (
    <div key={name} className="border-t">
      <Disclosure title={name} note={<span className="ml-auto tabular-nums">{plural(turns, "turn")}</span>}>
        <p className="flex flex-wrap gap-x-3 gap-y-1.5 px-3 pb-3 text-xs text-muted">
          {turns > examples.length && "Such as:"}
          {examples.map((turn) => (
            <Link
              key={turnKey(turn)}
              target="_blank"
              className="link"
              href={turnHref(turn.trajectoryId, turn.turnIndex)}
            >
              {turnTitle(turn, titles)}
            </Link>
          ))}
        </p>
      </Disclosure>
    </div>
  ));
}
