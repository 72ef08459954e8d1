"use client";

import { useState } from "react";
import useSWR from "swr";
import { startPlayAction } from "@/app/tournaments/actions";
import { ARENAS } from "@/lib/results/play/arenas";
import type { PlayConfig } from "@/lib/results/play/config";
import { fetchJson } from "../helpers/fetch-json";
import { href } from "../helpers/href";
import { useJobStart } from "../jobs/use-job-start";
import { Button, buttonClass } from "../ui/button";
import { Card } from "../ui/card";
import { Disclosure } from "../ui/disclosure";
import { Field, Input, Select } from "../ui/field";
import { ErrorNotice, Notice } from "../ui/notice";

const START = {
  address: "http://127.0.0.1:8000/v1",
  arena: "BattleSnake",
  rounds: "15",
  games: "",
  temperature: "0.2",
  replyTokens: "",
  costLimit: "1",
  opponent: "anthropic/claude-sonnet-5-5",
  opponentAddress: "",
};
const OPTIONAL = new Set(["opponentAddress", "games", "replyTokens"]);
const OPPONENTS = { base: "Its base, on the same server", self: "Itself", other: "Another model" };

export function PlayForm({ runId, serve, missing }: { runId: string; serve?: string; missing: string[] }) {
  const { busy, error, start } = useJobStart();
  const [fields, setFields] = useState(START);
  const [against, setAgainst] = useState("base");
  const { opponent, opponentAddress, games, replyTokens, ...common } = fields;
  const request = {
    runId,
    ...common,
    ...(games && { games }),
    ...(replyTokens && { replyTokens }),
    ...(against === "other"
      ? { opponent, ...(opponentAddress && { opponentAddress }) }
      : { opponent: against }),
  };
  const preview = useSWR<PlayConfig, Error>(href("/api/play-config", request), fetchJson, {
    keepPreviousData: true,
    shouldRetryOnError: false,
  });
  const { config, notes } = (preview.error ? undefined : preview.data) ?? {};
  const arenaGames = ARENAS.find(({ name }) => name === fields.arena)?.games;
  const field = (name: keyof typeof START, label: string, hint?: string, placeholder?: string) => (
    <Field label={label} hint={hint}>
      <Input
        required={!OPTIONAL.has(name)}
        placeholder={placeholder}
        value={fields[name]}
        onChange={({ target }) => setFields({ ...fields, [name]: target.value })}
      />
    </Field>
  );
  return (
    <Card className="divide-y">
      <form
        id="play"
        className="space-y-3 p-4"
        onSubmit={(event) => (event.preventDefault(), start(() => startPlayAction(request)))}
      >
        <p>First serve the adapter, from the folder where you unzipped it:</p>
        <pre className="rounded-md bg-sunken p-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap select-all">
          {serve}
        </pre>
        <div className="grid gap-3 sm:grid-cols-2">
          {field(
            "address",
            "That server’s address",
            "Its key is read from VLLM_API_KEY, in Filmroom’s environment.",
          )}
          <Field label="Opponent">
            <Select value={against} onChange={({ target }) => setAgainst(target.value)}>
              {Object.entries(OPPONENTS).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          {against === "other" &&
            field("opponent", "Its model", "As LiteLLM names it. Its key stays in the environment.")}
          {against === "other" &&
            field(
              "opponentAddress",
              "Its address",
              "Only for a server of your own. Its key is OPPONENT_API_KEY.",
            )}
        </div>
        <div className="grid gap-3 sm:grid-cols-3">
          <Field label="Arena">
            <Select
              value={fields.arena}
              onChange={({ target }) => setFields({ ...fields, arena: target.value })}
            >
              {ARENAS.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          {field("rounds", "Rounds")}
          {field("games", "Games in a round", undefined, `${arenaGames}`)}
          {field("temperature", "Temperature", "Not sent to a hosted model")}
          {field("replyTokens", "Tokens in a reply", undefined, "Fitted to the server")}
          {field("costLimit", "Dollars a round", "For each player; 0 for no limit")}
        </div>
        <ul aria-label="Prompts and limits" className="space-y-1 text-muted">
          {notes?.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </form>
      <Disclosure title="The config">
        <pre tabIndex={0} className="max-h-96 overflow-auto border-t p-3 font-mono text-xs">
          {config}
        </pre>
      </Disclosure>
      <div className="space-y-3 p-4">
        <ErrorNotice error={preview.error?.message ?? error} />
        {missing.length > 0 && (
          <Notice tone="warn">
            {missing.join(" ")} You can download the config and play.py, play elsewhere, and import the logs.
          </Notice>
        )}
        <div className="flex flex-wrap gap-2">
          <Button type="submit" form="play" tone="primary" disabled={busy || !config || missing.length > 0}>
            Play here
          </Button>
          {config && !preview.isLoading && (
            <a
              download={`filmroom-${runId}.yaml`}
              className={buttonClass()}
              href={`data:application/yaml,${encodeURIComponent(config)}`}
            >
              Download the config
            </a>
          )}
          <a download className={buttonClass()} href="/api/play-script">
            Download play.py
          </a>
        </div>
      </div>
    </Card>
  );
}
