import Image from "next/image";
import type { ReactNode } from "react";
import { Card } from "../ui/card";

/** The frame of the pages that need no account. */
export function Entrance({ title, about, children }: { title: string; about: string; children?: ReactNode }) {
  return (
    <div className="mx-auto max-w-sm space-y-4 px-4 pt-[16vh]">
      <p className="flex items-center justify-center gap-2 font-semibold">
        <Image src="/icon.svg" alt="" width={20} height={20} /> Filmroom
      </p>
      <Card className="space-y-3 p-5">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        <p className="text-muted">{about}</p>
        {children}
      </Card>
    </div>
  );
}
