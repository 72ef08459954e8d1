import type { ComponentProps } from "react";
import { Button } from "../ui/button";
import { Kbd } from "../ui/kbd";
import { KEYS, type Handlers, type KeyName } from "./keys";

export const keyLabel = (name: KeyName): string =>
  KEYS[name].key.replace("Mod", "Ctrl/⌘").replace("Shift+a", "⇧A");

/** A button that does what a key does, and shows the key. */
export function KeyButton({
  name,
  handlers,
  children,
  ...props
}: ComponentProps<typeof Button> & { name: KeyName; handlers: Handlers }) {
  const once = "once" in KEYS[name];
  return (
    <Button
      title={KEYS[name].does}
      aria-keyshortcuts={KEYS[name].key.replace("Mod", "Control")}
      disabled={!handlers[name]}
      // A double click, a held Enter, or Space pressed to scroll after a click must not judge a turn unread.
      onClick={({ detail }) => !(once && detail > 1) && handlers[name]?.()}
      onKeyDown={(event) => once && event.repeat && event.key === "Enter" && event.preventDefault()}
      onMouseDown={(event) => event.preventDefault()}
      {...props}
    >
      {children}
      <span aria-hidden className="flex">
        <Kbd>{keyLabel(name)}</Kbd>
      </span>
    </Button>
  );
}
