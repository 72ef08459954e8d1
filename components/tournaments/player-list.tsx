"use client";

import { renamePlayerAction } from "@/app/tournaments/actions";
import type { Lineage } from "@/lib/results/tournaments/lineage";
import type { Entrant } from "@/lib/results/tournaments/tournament";
import { href } from "../helpers/href";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Input, textIn } from "../ui/field";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { Table } from "../ui/table";
import { MadeBy } from "./lineage";

export function PlayerList({
  tournamentId,
  players,
  lineages,
}: {
  tournamentId: string;
  players: Entrant[];
  lineages: (Lineage | null)[];
}) {
  const { busy, error, run } = useAction();
  return (
    <Card aria-label="Players">
      <CardTitle title="Players">
        Standings are grouped by model. Give players the same name to count them as one
      </CardTitle>
      <Table
        label="Players and their models"
        headings={["Player", "Model, in this tournament", "Made by", "More"]}
      >
        {players.map(({ name: player, model, ownModel }, seat) => {
          const lineage = lineages[seat];
          return (
            <tr key={player}>
              <td className="wrap-anywhere">{player}</td>
              <td>
                <form
                  className="flex items-center gap-2"
                  action={(form) =>
                    run(() =>
                      renamePlayerAction({ tournamentId, player, countsAs: textIn(form, "model") || null }),
                    )
                  }
                >
                  <span data-only="viewer">{ownModel}</span>
                  <Input
                    data-needs="reviewer"
                    key={ownModel}
                    name="model"
                    aria-label={`${player}’s model`}
                    defaultValue={ownModel}
                    className="w-56"
                  />
                  <Button data-needs="reviewer" type="submit" disabled={busy}>
                    Rename
                  </Button>
                  {model !== ownModel && <span className="text-xs text-muted">merged into {model}</span>}
                </form>
              </td>
              <td>
                {lineage ? (
                  <MadeBy lineage={lineage} />
                ) : (
                  <span className="text-muted">No training run linked</span>
                )}
              </td>
              <td>
                <Link
                  className="link"
                  href={href("/tournaments/compare", {
                    student: model,
                    base: !lineage && players.find((other) => other.model !== model)?.model,
                  })}
                >
                  {lineage ? "Compare" : "Compare or link"}
                </Link>
              </td>
            </tr>
          );
        })}
      </Table>
      <ErrorNotice error={error} />
    </Card>
  );
}
