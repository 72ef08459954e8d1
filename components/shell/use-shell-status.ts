import { usePathname, useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import useSWR from "swr";
import type { Person } from "@/lib/platform/auth/roles";
import type { ShellStatus } from "@/lib/workflows/shell-status";
import { fetchJson } from "../helpers/fetch-json";
import { openOutbox } from "../review/session/browser-outbox";

const POLL_MS = { working: 2_000, idle: 15_000 };

type Polled = ShellStatus & { person: Person };

/**
 * Keeps the top bar in step with the server. Next does not draw a layout again on navigation, so a new job, a new role or
 * another person's sign-in would otherwise not show until a reload.
 */
export function useShellStatus({ name, role, userId }: Person, rendered: ShellStatus): ShellStatus {
  const [router, path] = [useRouter(), usePathname()];
  const [polled, setPolled] = useState({ since: rendered, status: rendered });
  const status = polled.since === rendered ? polled.status : rendered;
  // The bar is on every page, so it also sends whatever an earlier visit left unsaved.
  useEffect(() => openOutbox(name), [name]);
  useSWR(`status at ${path}`, () => fetchJson<Polled>("/api/status"), {
    refreshInterval: status.jobs.active > 0 ? POLL_MS.working : POLL_MS.idle,
    dedupingInterval: 0,
    focusThrottleInterval: 0,
    onSuccess({ person, ...latest }) {
      setPolled({ since: rendered, status: latest });
      if (userId && (person.name !== name || person.role !== role)) router.refresh();
    },
  });
  return status;
}
