"use client";

import type { ReactNode } from "react";
import type { Later } from "@/lib/platform/later";
import { useLater } from "../helpers/use-later";
import { Notice } from "../ui/notice";

/** Shows its children until `content` has arrived. */
export function OnceCounted({ content, children }: { content: Later<ReactNode>; children: ReactNode }) {
  const { value } = useLater(content);
  if (value === null) return <Notice tone="warn">The totals could not be counted. Reload the page.</Notice>;
  return value ?? children;
}
