import { Dialog } from "../../ui/dialog";
import { Kbd } from "../../ui/kbd";
import { keyLabel } from "../key-button";
import { KEYS, type KeyName } from "../keys";

export function HelpSheet({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose} wide>
      <dl className="grid gap-x-10 gap-y-1.5 md:grid-cols-2">
        {(Object.keys(KEYS) as KeyName[]).map((name) => (
          <div key={name} className="flex items-center justify-between gap-4">
            <dt>{KEYS[name].does}</dt>
            <dd className="flex">
              <Kbd>{keyLabel(name)}</Kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
