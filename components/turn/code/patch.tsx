"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { plural } from "@/lib/platform/text/plural";
import type { RunPatch } from "@/lib/review/display/patch/load-patch";
import type { PatchView } from "@/lib/review/display/patch/patch-view";
import { turnHref } from "../../helpers/href";
import { Button } from "../../ui/button";
import { Card } from "../../ui/card";
import { Link } from "../../ui/link";
import { LongText, useWholeText } from "../clipped-text";
import { visible } from "../terminal-text";
import { Counts, FileDiff, FileTitle } from "./file-diff";

const TITLES: Record<RunPatch["source"], string> = {
  submitted: "Submitted patch",
  round: "Code changed in this round",
  empty: "The submitted patch is empty",
  unrecorded: "This run’s source records no submitted patch",
  answer: "What was submitted is not a patch",
};
// A file starts folded if it is longer than this, or if those above it already fill the page.
const MAX_OPEN_FILE_LINES = 200;
const MAX_OPEN_LINES = 800;
const MAX_TURN_LINKS = 12;

/** What a run changed, by file. */
export function Patch({ patch }: { patch: RunPatch }) {
  const { trajectoryId, source, files, fileCount } = patch;
  const isCut = fileCount > files.length || files.some(({ omitted }) => omitted > 0);
  return (
    <div className="min-w-0 space-y-3">
      <PatchHeading patch={patch} />
      {fileCount > 0 && (
        <Card className="overflow-clip">
          <PatchFiles patch={patch} trajectoryId={trajectoryId} />
        </Card>
      )}
      {isCut && source === "submitted" && <WholePatch trajectoryId={trajectoryId} />}
    </div>
  );
}

/** Says where the files come from. */
export function PatchHeading({ patch }: { patch: RunPatch }) {
  const { source, answer, fileCount } = patch;
  const isPatch = source === "submitted" || source === "round";
  return (
    <>
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h2 className="font-semibold">{TITLES[source]}</h2>
        {isPatch ? (
          <span className="text-xs text-muted">
            {plural(fileCount, "file")} <Counts added={patch.added} removed={patch.removed} />
          </span>
        ) : (
          <p className="text-xs text-muted">
            {fileCount > 0
              ? `These are its edits to ${plural(fileCount, "file")}, in the order that it made them.`
              : "None of its commands is known to have changed a file."}
          </p>
        )}
      </div>
      {answer && (
        <Card className="max-h-60 overflow-y-auto px-3 py-2 font-mono text-xs verbatim" tabIndex={0}>
          {visible(answer)}
        </Card>
      )}
    </>
  );
}

/** With `trajectoryId`, each file links to the turns that changed it. */
export function PatchFiles({
  patch: { files, fileCount },
  trajectoryId,
}: {
  patch: PatchView;
  trajectoryId?: string;
}) {
  const open = startsOpen(files);
  return (
    <div className="divide-y">
      {files.map((file, at) => (
        <PatchFile key={`${trajectoryId}/${at}`} {...{ file, trajectoryId }} startsOpen={open[at] ?? false} />
      ))}
      {fileCount > files.length && (
        <p className="bg-warn-soft px-3 py-2 text-xs text-warn">
          Too many to list: {plural(fileCount - files.length, "more file")}.
        </p>
      )}
    </div>
  );
}

export function startsOpen(files: PatchView["files"]): boolean[] {
  let room = MAX_OPEN_LINES;
  return files.map(({ hunks, omitted }) => {
    const lines = hunks.reduce((sum, hunk) => sum + hunk.lines.length, omitted);
    const fits = lines <= (files.length === 1 ? room : Math.min(room, MAX_OPEN_FILE_LINES));
    if (fits) room -= lines;
    return fits;
  });
}

export function PatchFile({
  file,
  trajectoryId,
  startsOpen,
}: {
  file: PatchView["files"][number];
  trajectoryId?: string;
  startsOpen: boolean;
}) {
  const [isOpen, setOpen] = useState(startsOpen);
  const turnLink = (turn: number, label = `Turn ${turn}`) =>
    trajectoryId && (
      <Link
        key={turn}
        aria-label={`Turn ${turn}`}
        href={turnHref(trajectoryId, turn)}
        className="shrink-0 font-sans link"
      >
        {label}
      </Link>
    );
  const { turns } = file;
  return (
    <div>
      <div className={clsx("flex flex-wrap items-center gap-x-3 pr-3 text-xs", isOpen && "border-b")}>
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="flex min-h-9 min-w-0 grow items-center gap-2 py-1 pl-2 text-left -outline-offset-2"
        >
          <ChevronRight className={clsx("size-3.5 shrink-0 text-muted", isOpen && "rotate-90")} />
          <FileTitle file={file} />
        </button>
        {turns.length > 0 && (
          <span className="flex flex-wrap items-center gap-x-1 pl-3 text-muted *:min-w-6 *:py-1 *:text-center">
            {turns.length === 1 ? "Turn" : "Turns"}
            {turns.slice(0, MAX_TURN_LINKS).map((turn) => turnLink(turn, String(turn)))}
            {turns.length > MAX_TURN_LINKS && `and ${turns.length - MAX_TURN_LINKS} more`}
          </span>
        )}
      </div>
      {isOpen && <FileDiff file={file} turnLink={turnLink} />}
    </div>
  );
}

function WholePatch({ trajectoryId }: { trajectoryId: string }) {
  const { whole, error, load } = useWholeText(null, { trajectoryId, turnIndex: 1, part: "submission" });
  return whole === null ? (
    <p className="flex items-center gap-3">
      <Button onClick={load}>Show the whole patch as text</Button>
      {error && (
        <span role="alert" className="text-bad">
          {error}
        </span>
      )}
    </p>
  ) : (
    <Card className="px-3 py-2 font-mono text-xs leading-[1.6] verbatim">
      <LongText text={whole} />
    </Card>
  );
}
