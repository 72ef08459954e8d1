import type { Evaluation } from "@/lib/training/result";
import type { Titles } from "@/lib/trajectory/model/titles";
import { turnHref } from "../helpers/href";
import { Card, CardTitle } from "../ui/card";
import { Disclosure } from "../ui/disclosure";
import { Link } from "../ui/link";

const SIDES = [
  ["target", "The dataset’s"],
  ["base", "Base"],
  ["adapter", "Adapter"],
] as const;

export function ReplyList({ replies, titles }: Pick<Evaluation, "replies"> & { titles: Titles }) {
  if (replies.length === 0) return null;
  return (
    <Card aria-label="Sample replies" className="divide-y">
      <CardTitle title="Sample replies">To the same validation prompts, decoded greedily</CardTitle>
      {replies.map((reply, at) => (
        <Disclosure
          key={at}
          open={at < 2}
          title={`Turn ${reply.turn}`}
          note={`of ${titles[reply.trajectory] ?? "a deleted trajectory"}`}
        >
          <div className="grid gap-3 px-3 pb-2 *:min-w-0 md:grid-cols-3">
            {SIDES.map(([side, label]) => (
              <div key={side}>
                <h3 className="mb-1 text-xs text-muted">{label}</h3>
                <pre
                  tabIndex={0}
                  className="max-h-72 overflow-y-auto rounded-md bg-sunken p-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap"
                >
                  {reply[side] || "(nothing)"}
                </pre>
              </div>
            ))}
          </div>
          <Link className="mx-3 mb-3 inline-block text-xs link" href={turnHref(reply.trajectory, reply.turn)}>
            Open the turn
          </Link>
        </Disclosure>
      ))}
    </Card>
  );
}
