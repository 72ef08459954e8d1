"use client";

import { ChevronDown } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { useState } from "react";
import type { BulkChange } from "@/lib/curation/bulk/bulk-change";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { BulkVerdict } from "../review/bulk-verdict";
import { Button, buttonClass } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { BulkDialog, FORMS, type SelectionSize } from "./bulk-dialog";
import { useSelectionPage } from "./selection-link";
import { undoBulkChange } from "./use-bulk-change";

const GROUPS: BulkChange["kind"][][] = [
  ["label", "note", "add-to-collection"],
  ["exclude", "include"],
  ["hold-out", "release"],
];

const ITEM = "cursor-default rounded-md px-2 py-1.5 outline-none data-highlighted:bg-hover";

export function BulkMenu({ selection, size }: { selection: Selection; size: SelectionSize }) {
  const [kind, setKind] = useState<BulkChange["kind"] | "verdict" | null>(null);
  const spotCheck = useSelectionPage("/spot-checks", selection);
  const close = (): void => setKind(null);
  return (
    <>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger data-needs="reviewer" disabled={size === 0} className={buttonClass()}>
          Actions <ChevronDown />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content
            align="start"
            sideOffset={4}
            className="z-30 min-w-48 divide-y rounded-lg border bg-surface shadow-lg"
          >
            {GROUPS.map((group) => (
              <DropdownMenu.Group key={group[0]} className="p-1">
                {group.map((one) => (
                  <DropdownMenu.Item key={one} className={ITEM} onSelect={() => setKind(one)}>
                    {FORMS[one].verb}…
                  </DropdownMenu.Item>
                ))}
              </DropdownMenu.Group>
            ))}
            <DropdownMenu.Group className="p-1">
              <DropdownMenu.Item className={ITEM} onSelect={() => setKind("verdict")}>
                Bulk verdict…
              </DropdownMenu.Item>
              <DropdownMenu.Item className={ITEM} onSelect={spotCheck.open}>
                Spot check…
              </DropdownMenu.Item>
            </DropdownMenu.Group>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {kind === "verdict" && <BulkVerdict selection={selection} onClose={close} />}
      {kind && kind !== "verdict" && <BulkDialog {...{ kind, selection, size }} onClose={close} />}
      <ErrorNotice error={spotCheck.error} />
    </>
  );
}

export function UndoButton({ id, title }: { id: number; title: string }) {
  const [busy, setBusy] = useState(false);
  function undo(): void {
    setBusy(true);
    void undoBulkChange(id).finally(() => setBusy(false));
  }
  return (
    <Button
      data-needs="reviewer"
      aria-label={`Undo ${title}`}
      className="h-7!"
      disabled={busy}
      onClick={undo}
    >
      Undo
    </Button>
  );
}
