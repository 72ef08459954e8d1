import { Field, Input } from "../ui/field";

export function ShownOnce({ label, hint, value }: { label: string; hint: string; value: string }) {
  return (
    <div className="rounded-lg border bg-sunken p-3">
      <Field label={label} hint={`Copy it now, since it is shown only once. ${hint}`}>
        <Input
          key={value}
          readOnly
          autoFocus
          value={value}
          onFocus={({ target }) => target.select()}
          className="font-mono text-xs"
        />
      </Field>
    </div>
  );
}
