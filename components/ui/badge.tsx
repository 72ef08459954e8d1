import clsx from "clsx";
import type { ComponentProps } from "react";

export const SOFT_TONES = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  good: "bg-good-soft text-good",
  bad: "bg-bad-soft text-bad",
  warn: "bg-warn-soft text-warn",
};

export type SoftTone = keyof typeof SOFT_TONES;

export function Badge({
  tone = "neutral",
  className,
  ...props
}: ComponentProps<"span"> & { tone?: SoftTone }) {
  const shape =
    "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 font-sans text-xs font-medium whitespace-nowrap [&>svg]:size-3";
  return <span className={clsx(shape, SOFT_TONES[tone], className)} {...props} />;
}
