import Form from "next/form";
import type { NextRoundRequest } from "@/lib/results/tasks/comparison";
import type { NextRound } from "@/lib/results/tasks/next-round";
import { FunnelTable } from "../collections/funnel-table";
import { Button } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Field, Input } from "../ui/field";
import { MakeNextRound } from "./make-next-round";
import { MODEL_LIST } from "./sides-form";

interface Props {
  request: Omit<NextRoundRequest, "name">;
  /** The page's parameters, which stay when the teacher changes. */
  sides: Record<string, string | undefined>;
  /** Or why there is none. */
  plan: NextRound | string;
  name: string;
}

export function NextRoundCard({ request, sides, plan, name }: Props) {
  const isPlanned = typeof plan === "object";
  return (
    <Card aria-label="Next round">
      <CardTitle title="Next round">A teacher’s runs on the training tasks that the student failed</CardTitle>
      <p className="px-3 pb-3 wrap-anywhere">{isPlanned ? plan.summary : plan}</p>
      {isPlanned && <FunnelTable funnel={plan.funnel} />}
      <div data-needs="reviewer" className="flex flex-wrap items-end justify-between gap-3 border-t p-3">
        <Form
          key={request.teacher}
          action="/results/tasks"
          scroll={false}
          className="flex flex-wrap items-end gap-2"
        >
          {Object.entries(sides).map(
            ([key, value]) => value && <input key={key} type="hidden" name={key} value={value} />,
          )}
          <Field label="Teacher">
            <Input
              name="taughtBy"
              className="w-64"
              list={MODEL_LIST}
              autoComplete="off"
              defaultValue={request.teacher}
              placeholder={isPlanned ? plan.teachers.join(", ") : "A model, or collection:NAME"}
            />
          </Field>
          <Button type="submit">Change</Button>
        </Form>
        {isPlanned && <MakeNextRound request={request} name={name} />}
      </div>
    </Card>
  );
}
