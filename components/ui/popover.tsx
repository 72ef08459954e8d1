"use client";

import { Popover as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { buttonClass } from "./button";

interface Props {
  label: ReactNode;
  align?: "start" | "end";
  children: ReactNode;
}

export function Popover({ label, align = "end", children }: Props) {
  return (
    <Primitive.Root>
      <Primitive.Trigger className={buttonClass()}>{label}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align={align}
          sideOffset={4}
          className="z-30 max-h-[70vh] min-w-48 space-y-2 overflow-y-auto rounded-lg border bg-surface p-3 shadow-lg"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
