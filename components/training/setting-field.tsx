import type { RunSettings } from "@/lib/training/settings";
import { Checkbox, Field, Input, Select } from "../ui/field";
import { SETTING_LABELS } from "./setting-labels";

interface Props {
  name: keyof RunSettings;
  settings: RunSettings;
  onChange: (change: Partial<RunSettings>) => void;
}

/** It keeps what is typed as text, so give it a new key when its value changes from outside. */
export function SettingField({ name, settings, onChange }: Props) {
  const { label, hint, choices } = SETTING_LABELS[name];
  const value = settings[name];
  const change = (next: unknown): void => onChange({ [name]: next });
  if (typeof value === "boolean")
    return (
      <Checkbox checked={value} onChange={change}>
        {label}
      </Checkbox>
    );
  const isText = typeof value === "string" || Array.isArray(value);
  const parse = (text: string): unknown => {
    if (Array.isArray(value)) return text.split(/[\s,]+/).filter(Boolean);
    return isText ? text : text === "" ? null : Number(text);
  };
  return (
    <Field label={label} hint={hint}>
      {choices ? (
        <Select value={String(value)} onChange={({ target }) => change(target.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </Select>
      ) : (
        <Input
          {...(!isText && { type: "number", step: "any", min: 0 })}
          required={name !== "maxSteps"}
          defaultValue={[value ?? ""].flat().join(", ")}
          onChange={({ target }) => change(parse(target.value))}
        />
      )}
    </Field>
  );
}
