"use client";

import type { PatchComparison } from "@/lib/curation/tasks/compare/compare-runs";
import { plural } from "@/lib/platform/text/plural";
import { PatchFile, PatchHeading, startsOpen } from "../../turn/code/patch";
import { Card } from "../../ui/card";

const SIDES = ["a", "b"] as const;

function openFiles({ files }: PatchComparison["a"]) {
  const open = startsOpen(files);
  return new Set(files.filter((_, at) => open[at]));
}

/** Each file is a row, with either run's change to it. */
export function AlignedPatches(comparison: PatchComparison) {
  const row = "grid grid-cols-2 divide-x *:min-w-0";
  const open = { a: openFiles(comparison.a), b: openFiles(comparison.b) };
  return (
    <Card aria-label="Patches" className="divide-y overflow-clip">
      <div className={row}>
        {SIDES.map((side) => {
          const patch = comparison[side];
          const unlisted = patch.fileCount - patch.files.length;
          return (
            <div key={side} className="space-y-2 px-3 py-2">
              <PatchHeading patch={patch} />
              {unlisted > 0 && (
                <p className="text-xs text-warn">Too many to list: {plural(unlisted, "more file")}.</p>
              )}
            </div>
          );
        })}
      </div>
      {comparison.files.map((pair, at) => (
        <div key={at} className={row}>
          {SIDES.map((side) => {
            const [file, { trajectoryId, fileCount, files, source }] = [pair[side], comparison[side]];
            const isKnown = fileCount === files.length && (source === "submitted" || source === "round");
            return file ? (
              <PatchFile
                key={`${side}/${trajectoryId}`}
                {...{ file, trajectoryId }}
                startsOpen={open[side].has(file)}
              />
            ) : (
              <p key={side} className="bg-sunken px-3 py-2.5 text-xs text-muted">
                {isKnown ? "Not in this patch" : "No change to it is listed"}
              </p>
            );
          })}
        </div>
      ))}
    </Card>
  );
}
