import { ArrowLeftRight } from "lucide-react";
import Form from "next/form";
import { datasetLabel } from "@/lib/datasets/dataset-label";
import type { Dataset } from "@/lib/datasets/read-datasets";
import type { ComparisonRequest } from "@/lib/results/tasks/comparison";
import { href } from "../helpers/href";
import { Button, ButtonLink } from "../ui/button";
import { Field, Input, Select } from "../ui/field";

/** The id of the list that suggests models, which the form holds. */
export const MODEL_LIST = "models";

interface Props extends Partial<ComparisonRequest> {
  models: string[];
  datasets: Dataset[];
}

export function SidesForm({ models, datasets, ...sides }: Props) {
  const { first, second, where, dataset } = sides;
  const side = (label: string, name: "first" | "second") => (
    <div className="min-w-0 flex-1 basis-56">
      <Field label={label}>
        <Input
          name={name}
          list={MODEL_LIST}
          defaultValue={sides[name]}
          placeholder="A model, or collection:NAME"
          autoComplete="off"
          required={name === "first"}
        />
      </Field>
    </div>
  );
  return (
    <Form key={JSON.stringify(sides)} action="/results/tasks" className="flex flex-wrap items-end gap-2">
      {side("Student", "first")}
      {first && second && (
        <ButtonLink
          href={href("/results/tasks", { ...sides, first: second, second: first })}
          tone="quiet"
          aria-label="Swap the sides"
          title="Swap the sides"
        >
          <ArrowLeftRight />
        </ButtonLink>
      )}
      {side("Compare with", "second")}
      {datasets.length > 0 && (
        <Field label="Its dataset">
          <Select
            name="dataset"
            className="w-56"
            defaultValue={datasets.find(({ id, name }) => dataset === id || dataset === name)?.id}
          >
            <option value="">That of its training run</option>
            {datasets.map((one) => (
              <option key={one.id} value={one.id}>
                {datasetLabel(one)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {where && <input type="hidden" name="where" value={where} />}
      <Button type="submit" tone="primary">
        Compare
      </Button>
      <datalist id={MODEL_LIST}>
        {models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </Form>
  );
}
