"use client";

import clsx from "clsx";
import { SunMoon } from "lucide-react";
import { useTheme } from "next-themes";
import Image from "next/image";
import { usePathname } from "next/navigation";
import type { Person } from "@/lib/platform/auth/roles";
import { Button } from "../ui/button";
import { roleNeededFor } from "../ui/href";
import { Link } from "../ui/link";
import { ReviewerMenu } from "./reviewer-menu";
import { SCREENS } from "./screens";

export function TopBar({ person }: { person: Person }) {
  const section = `/${usePathname().split("/")[1]}`;
  const { resolvedTheme, setTheme } = useTheme();
  return (
    <header className="sticky top-0 z-20 flex h-12 items-center gap-2 border-b bg-surface px-4 xl:gap-5">
      <Link href="/" className="flex shrink-0 items-center gap-2 font-semibold">
        <Image src="/icon.svg" alt="" width={20} height={20} /> Filmroom
      </Link>
      <nav aria-label="Screens" className="flex flex-1 overflow-x-auto xl:gap-1">
        {SCREENS.map(({ href, label }) => (
          <Link
            key={href}
            href={href}
            data-needs={roleNeededFor(href)}
            aria-current={section === href ? "page" : undefined}
            className={clsx(
              "rounded-md px-2 py-1.5 whitespace-nowrap 2xl:px-2.5",
              section === href ? "bg-hover font-medium" : "text-muted hover:text-ink",
            )}
          >
            {label}
          </Link>
        ))}
      </nav>
      <ReviewerMenu person={person} />
      <Button
        tone="quiet"
        aria-label="Switch between light and dark"
        onClick={() => setTheme(resolvedTheme === "dark" ? "light" : "dark")}
      >
        <SunMoon />
      </Button>
    </header>
  );
}
