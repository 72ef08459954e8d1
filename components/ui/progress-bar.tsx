import { Progress } from "radix-ui";

export function ProgressBar({ label, fraction }: { label: string; fraction: number }) {
  const percent = Math.round(Math.min(1, fraction) * 100);
  return (
    <Progress.Root aria-label={label} value={percent} className="h-1.5 overflow-hidden rounded-full bg-hover">
      <Progress.Indicator className="h-full bg-solid transition-[width]" style={{ width: `${percent}%` }} />
    </Progress.Root>
  );
}
