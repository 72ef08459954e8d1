import { Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { Finding } from "@/lib/checks/finding";
import type { Severity } from "@/lib/trajectory/status";

const LOOKS = {
  note: { icon: Info, color: "text-muted" },
  warning: { icon: TriangleAlert, color: "text-warn" },
  error: { icon: OctagonAlert, color: "text-bad" },
};

export function SeverityIcon({ severity }: { severity: Severity }) {
  const { icon: Icon, color } = LOOKS[severity];
  return <Icon role="img" aria-label={severity} className={`size-3.5 shrink-0 ${color}`} />;
}

export function Findings({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul aria-label="Findings" className="max-h-20 space-y-0.5 overflow-y-auto text-xs">
      {findings.map(({ check, severity, message }, position) => (
        <li key={position} className="flex items-center gap-1.5">
          <SeverityIcon severity={severity} />
          <span>
            <span className="font-medium">{check}:</span> {message}
          </span>
        </li>
      ))}
    </ul>
  );
}
