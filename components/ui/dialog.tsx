"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { buttonClass } from "./button";

export function Dialog({
  title,
  onClose,
  wide = false,
  children,
}: {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}) {
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-30 bg-shade" />
        <Primitive.Content
          aria-describedby={undefined}
          style={wide ? { width: "min(72rem, 92vw)" } : undefined}
          className="fixed top-[15vh] left-1/2 z-30 max-h-[75vh] w-[min(30rem,92vw)] -translate-x-1/2 space-y-3 overflow-auto rounded-xl border bg-surface p-5 shadow-xl"
        >
          <Primitive.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
          {children}
          <Primitive.Close aria-label="Close" className={buttonClass("quiet", "absolute top-4 right-3")}>
            <X />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
