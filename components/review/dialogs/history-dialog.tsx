import { useState } from "react";
import useSWR from "swr";
import type { History, Version } from "@/lib/review/history";
import type { TurnView } from "@/lib/review/turn-view";
import { diffThought } from "@/lib/review/compare/word-diff";
import { fetchJson } from "../../helpers/fetch-json";
import { dollars } from "../../helpers/format";
import { JudgeBadge } from "../../turn/judge-badge";
import { OriginBadge } from "../../turn/origin-badge";
import { RewriteParts } from "../../turn/rewrite-parts";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Disclosure } from "../../ui/disclosure";
import { Select } from "../../ui/field";
import { ErrorNotice } from "../../ui/notice";
import { DiffWords } from "../panel/diff-words";
import { Findings } from "../panel/findings";
import { savesSettled } from "../session/browser-outbox";
import { VerdictLog } from "./verdict-log";

const NOTHING = { obs: "", thought: "", act: "" };

/** Any two versions side by side, with a button to restore either. */
export function HistoryDialog({
  turn,
  onRestore,
  onClose,
}: {
  turn: TurnView;
  onRestore: (choice: { version: Version; current: Version | undefined }) => void;
  onClose: () => void;
}) {
  const current = turn.rewrite?.version;
  const url = `/api/trajectories/${turn.trajectoryId}/turns/${turn.turnIndex}/history`;
  const load = () => savesSettled().then(() => fetchJson<History>(url));
  const { data, error } = useSWR<History, Error>([url, current], load, { dedupingInterval: 0 });
  const { versions = [], verdicts = [] } = data ?? {};
  const [chosen, setChosen] = useState<{ before?: number; after?: number }>({});
  const after = versions.find(({ version }) => version === (chosen.after ?? current)) ?? versions.at(-1);
  const before =
    versions.find(({ version }) => version === chosen.before) ??
    versions.findLast(({ version }) => version !== current) ??
    after;

  return (
    <Dialog title={`History of turn ${turn.turnIndex}`} onClose={onClose} wide>
      <ErrorNotice error={error?.message} />
      {before && after && (
        <div className="grid gap-3 md:grid-cols-2">
          {(["before", "after"] as const).map((side) => {
            const shown = side === "before" ? before : after;
            return (
              <section
                key={side}
                aria-label={side === "before" ? "Left version" : "Right version"}
                className="min-w-0 rounded-lg border"
              >
                <div className="flex flex-wrap items-center gap-2 p-3">
                  <Select
                    aria-label="Version"
                    value={shown.version}
                    onChange={({ target }) => setChosen({ ...chosen, [side]: Number(target.value) })}
                  >
                    {versions.map(({ version }) => (
                      <option key={version} value={version}>
                        Version {version}
                      </option>
                    ))}
                  </Select>
                  <OriginBadge rewrite={shown} />
                  <JudgeBadge passed={shown.judgePassed} />
                  {shown.verdicts.map(({ reviewer, decision, reason }) => (
                    <Badge key={reviewer} tone={decision === "approve" ? "good" : "bad"}>
                      {reviewer}: {reason ?? "approved"}
                    </Badge>
                  ))}
                  <span className="ml-auto">
                    {shown.version === current ? (
                      <Badge tone="accent">Current</Badge>
                    ) : (
                      <Button
                        onClick={() =>
                          onRestore({
                            version: shown,
                            current: versions.find(({ version }) => version === current),
                          })
                        }
                      >
                        Restore
                      </Button>
                    )}
                  </span>
                </div>
                <RewriteParts
                  render={(part) =>
                    before === after ? (
                      shown[part]
                    ) : (
                      <DiffWords
                        spans={diffThought(before[part], { ...NOTHING, [part]: after[part] })}
                        show={side}
                      />
                    )
                  }
                />
                <div className="px-3 pb-3 empty:hidden">
                  <Findings findings={shown.findings} />
                </div>
                {shown.call && <CallDetails call={shown.call} />}
              </section>
            );
          })}
        </div>
      )}
      {data && <VerdictLog verdicts={verdicts} current={current} />}
    </Dialog>
  );
}

function CallDetails({
  call: { recipe, prompt, clipped, inputTokens, outputTokens, cost },
}: {
  call: NonNullable<Version["call"]>;
}) {
  return (
    <Disclosure
      title="Prompt"
      note={`${recipe.name} v${recipe.version} · ${inputTokens} tokens in, ${outputTokens} out · ${dollars(cost)}`}
    >
      {clipped.length > 0 && <p className="px-3 pb-2 text-xs text-warn">Clipped: {clipped.join(", ")}</p>}
      <pre tabIndex={0} className="max-h-72 overflow-y-auto bg-sunken p-3 text-xs verbatim">
        {prompt}
      </pre>
    </Disclosure>
  );
}
