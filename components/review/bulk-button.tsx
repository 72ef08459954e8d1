"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import type { Selection } from "@/lib/trajectory/selection";
import { Button } from "../ui/button";
import { BulkDialog } from "./dialogs/bulk-dialog";

export function BulkButton({ selection }: { selection: Selection }) {
  const router = useRouter();
  const [isOpen, setOpen] = useState(false);
  function done(): void {
    setOpen(false);
    router.refresh();
  }
  return (
    <>
      <Button data-needs="reviewer" onClick={() => setOpen(true)}>
        Bulk verdict…
      </Button>
      {isOpen && <BulkDialog selection={selection} onDone={done} onClose={() => setOpen(false)} />}
    </>
  );
}
