"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

const REFRESH_MS = 4000;

export function RefreshWhile({ isAtWork }: { isAtWork: boolean }) {
  const router = useRouter();
  useEffect(() => {
    if (!isAtWork) return;
    const timer = setInterval(() => router.refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [isAtWork, router]);
  return null;
}
