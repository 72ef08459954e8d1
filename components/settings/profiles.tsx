"use client";

import { useState } from "react";
import { removeProfileAction, saveProfileAction } from "@/app/settings/actions";
import type { Profile } from "@/lib/behavior/profile";
import { useJobStart } from "../jobs/use-job-start";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { CONTROL, Field } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

export function Profiles({ own, builtIn }: { own: Profile[]; builtIn: Profile[] }) {
  const { busy, error, start } = useJobStart();
  const [text, setText] = useState<string | null>(null);
  const edit = (profile: Profile): void => setText(JSON.stringify(profile, null, 2));
  return (
    <Card className="space-y-3 p-4">
      <h2 className="font-semibold">Profiles</h2>
      <p className="text-muted">
        A profile says which files are the product, what counts as a check, and what the main file must keep.
        Yours come first: one that names a trajectory’s arena, then one that names its format.
      </p>
      <ul className="divide-y rounded-lg border">
        {[...own, ...builtIn].map((profile, position) => (
          <li key={position} className="flex items-center gap-2 px-3 py-2">
            <span className="mr-auto flex items-center gap-2 font-medium">
              {profile.name} {position >= own.length && <Badge>Built in</Badge>}
            </span>
            {position < own.length ? (
              <>
                <Button onClick={() => edit(profile)}>Edit</Button>
                <Button disabled={busy} onClick={() => start(() => removeProfileAction(profile.name))}>
                  Remove
                </Button>
              </>
            ) : (
              <Button onClick={() => edit({ ...profile, name: `my-${profile.name}` })}>
                Start from this
              </Button>
            )}
          </li>
        ))}
      </ul>
      {text !== null && (
        <Field label="Profile, as JSON" hint="One with the same name is replaced.">
          <textarea
            value={text}
            onChange={({ target }) => setText(target.value)}
            rows={18}
            spellCheck={false}
            className={`${CONTROL} py-2 font-mono text-xs`}
          />
        </Field>
      )}
      <ErrorNotice error={error} />
      {text !== null && (
        <div className="flex gap-2">
          <Button tone="primary" disabled={busy} onClick={() => start(() => saveProfileAction(text))}>
            Save the profile and re-score
          </Button>
          <Button onClick={() => setText(null)}>Cancel</Button>
        </div>
      )}
    </Card>
  );
}
