"use client";

import clsx from "clsx";
import { Popover as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { buttonClass } from "./button";

export const MENU_ITEM = "block w-full rounded-md px-2 py-1.5 text-left hover:bg-hover";

interface Props {
  label: ReactNode;
  /** For a label that is only an icon. */
  name?: string;
  tone?: "plain" | "quiet";
  /** It holds a list of `MENU_ITEM`s. */
  isMenu?: boolean;
  align?: "start" | "end";
  children: ReactNode;
}

export function Popover({ label, name, tone, isMenu, align = "end", children }: Props) {
  return (
    <Primitive.Root>
      <Primitive.Trigger aria-label={name} className={buttonClass(tone)}>
        {label}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          aria-label={name}
          className={clsx(
            "z-30 max-h-[70vh] min-w-48 overflow-y-auto rounded-lg border bg-surface shadow-lg",
            isMenu ? "p-1" : "space-y-2 p-3",
          )}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
