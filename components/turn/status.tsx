import { Circle, CircleCheck, CircleDashed, CircleX, Minus, Scale, type LucideIcon } from "lucide-react";
import type { TurnStatus } from "@/lib/trajectory/model/status";
import { Badge, type SoftTone } from "../ui/badge";

interface HasStatus {
  status: TurnStatus;
  refused: boolean;
  sourceMasked: boolean;
}

// Each has its own icon and label, so that colour is not the only cue.
// Verdicts are circled, since in an outline a bare cross means that the command failed.
const STATUSES: Record<TurnStatus, { label: string; icon: LucideIcon; tone: SoftTone; color: string }> = {
  idle: { label: "No command", icon: Minus, tone: "neutral", color: "text-muted" },
  unwritten: { label: "Not rewritten", icon: CircleDashed, tone: "neutral", color: "text-muted" },
  pending: { label: "Pending", icon: Circle, tone: "accent", color: "text-accent" },
  approved: { label: "Approved", icon: CircleCheck, tone: "good", color: "text-good" },
  rejected: { label: "Rejected", icon: CircleX, tone: "bad", color: "text-bad" },
  disputed: { label: "Disputed", icon: Scale, tone: "warn", color: "text-warn" },
};

function lookOf({ status, refused, sourceMasked }: HasStatus) {
  if (sourceMasked && !refused) return { ...STATUSES.idle, label: "Masked in its source" };
  return refused ? { ...STATUSES.idle, label: "Refused reply", tone: "warn" as const } : STATUSES[status];
}

export function StatusBadge({ turn }: { turn: HasStatus }) {
  const { label, icon: Icon, tone } = lookOf(turn);
  return (
    <Badge tone={tone}>
      <Icon /> {label}
    </Badge>
  );
}

export function StatusIcon({ turn }: { turn: HasStatus }) {
  const { label, icon: Icon, color } = lookOf(turn);
  return <Icon role="img" aria-label={label} strokeWidth={2.5} className={`size-3.5 shrink-0 ${color}`} />;
}
