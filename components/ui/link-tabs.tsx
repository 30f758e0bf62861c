"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";
import { tab, tabList } from "./tab-styles";

type LinkTabsProps = { label: string; tabs: readonly { href: string; label: ReactNode }[]; className?: string };

// On a phone the row scrolls, and the current tab may start out of sight.
function bringIntoView(link: HTMLAnchorElement | null) {
  link?.scrollIntoView({ block: "nearest", inline: "center" });
}

/** Tabs that are pages of their own. The one whose address matches most of the path is current. */
export function LinkTabs({ label, tabs, className }: LinkTabsProps) {
  const path = `${usePathname()}/`;
  const [current] = tabs
    .filter(({ href }) => path.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length);
  return (
    <nav aria-label={label} className={cn(tabList, className)}>
      {tabs.map((entry) => (
        <Link
          key={entry.href}
          href={entry.href}
          ref={entry === current ? bringIntoView : undefined}
          aria-current={entry === current ? "page" : undefined}
          className={tab}
        >
          {entry.label}
        </Link>
      ))}
    </nav>
  );
}
