import { Command } from "cmdk";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ORDER_NAMES, type Order } from "@/lib/review/queue/orders";
import type { Queue } from "@/lib/review/queue/queue";
import { href, queueHref } from "../../helpers/href";
import { SCREENS } from "../../shell/places";
import { Dialog } from "../../ui/dialog";
import { CONTROL } from "../../ui/field";
import { Kbd } from "../../ui/kbd";
import { keyLabel } from "../key-button";
import { KEYS, type Handlers, type KeyName } from "../keys";

interface Props {
  queue: Queue;
  handlers: Handlers;
  onlySearch: boolean;
  onClose: () => void;
}

interface Choice {
  label: string;
  run: () => void;
  keyName?: KeyName;
}

export function Palette({ queue: { selection, order }, handlers, onlySearch, onClose }: Props) {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const search = typed.trim();
  const linkTo = (label: string, to: string): Choice => ({ label, run: () => router.push(to) });

  const commands: Choice[] = [
    ...(Object.keys(KEYS) as KeyName[]).flatMap((keyName) => {
      const run = handlers[keyName];
      return run && keyName !== "palette" ? { label: KEYS[keyName].does, run, keyName } : [];
    }),
    ...(Object.keys(ORDER_NAMES) as Order[]).map((other) =>
      linkTo(`Queue: ${ORDER_NAMES[other]}`, queueHref({ selection, order: other })),
    ),
    ...SCREENS.map((screen) => linkTo(`Go to ${screen.label}`, screen.href)),
  ];
  const searches = [
    linkTo(
      `Review the turns that contain “${search}”`,
      queueHref({ selection: { ...selection, search }, order }),
    ),
    linkTo(`Find trajectories that contain “${search}”`, href("/trajectories", { ...selection, search })),
  ];
  const words = search.toLowerCase().split(/\s+/);
  const matching = commands.filter(
    ({ label }) => !onlySearch && words.every((word) => label.toLowerCase().includes(word)),
  );

  return (
    <Dialog title={onlySearch ? "Search" : "Commands"} onClose={onClose}>
      <Command
        label={onlySearch ? "Text to find" : "Command, or text to find"}
        shouldFilter={false}
        vimBindings={false}
        loop
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={200}
          className={`${CONTROL} h-9 w-full`}
        />
        <Command.List className="-mx-2 mt-2 max-h-80 overflow-y-auto">
          {[...matching, ...(search ? searches : [])].map(({ label, run, keyName }) => (
            <Command.Item
              key={label}
              value={label}
              onSelect={() => {
                onClose();
                run();
              }}
              className="flex cursor-pointer items-center justify-between gap-3 rounded-md px-2 py-1.5 wrap-anywhere data-[selected=true]:bg-hover"
            >
              {label} {keyName && <Kbd>{keyLabel(keyName)}</Kbd>}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
