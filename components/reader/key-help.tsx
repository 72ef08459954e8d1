import { Keyboard } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Kbd } from "../ui/kbd";
import { keyHint, keyLabel, KEYS, useKeys, type KeyName } from "./keys";

export function KeyHelp() {
  const [isOpen, setOpen] = useState(false);
  useKeys({ help: () => setOpen(true) });
  return (
    <>
      <Button
        tone="quiet"
        className="h-7! max-md:hidden"
        aria-label="Keys"
        {...keyHint("help")}
        title="Keys (?)"
        onClick={() => setOpen(true)}
      >
        <Keyboard />
      </Button>
      {isOpen && (
        <Dialog title="Keys" wide onClose={() => setOpen(false)}>
          <dl className="columns-xs gap-8">
            {(Object.keys(KEYS) as KeyName[]).map((name) => (
              <div
                key={name}
                data-needs={"changes" in KEYS[name] ? "reviewer" : undefined}
                className="flex break-inside-avoid items-center gap-3 py-1"
              >
                <dt className="flex w-8 shrink-0 justify-end">
                  <Kbd>{keyLabel(name)}</Kbd>
                </dt>
                <dd>{KEYS[name].does}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
