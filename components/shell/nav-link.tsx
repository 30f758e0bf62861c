import { usePathname } from "next/navigation";
import type { ComponentProps } from "react";
import { formatCompact } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import type { Section } from "./navigation";
import { usePendingCount } from "./queries";

export const navRow =
  "flex h-11 w-full shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:bg-hover hover:text-ink aria-[current=page]:bg-hover aria-[current=page]:text-ink md:h-8 [&>svg]:size-4 [&>svg]:shrink-0";

export function NavLink({ href, ...props }: ComponentProps<typeof Link> & { href: string }) {
  const path = usePathname();
  const current = path === href || path.startsWith(`${href}/`);
  return <Link href={href} aria-current={current ? "page" : undefined} {...props} />;
}

export function NavRow({ section: { href, label, icon: Icon } }: { section: Section }) {
  return (
    <NavLink href={href} className={navRow}>
      <Icon />
      {label}
      {href === "/inbox" && <PendingCount className="ml-auto" />}
    </NavLink>
  );
}

export function PendingCount({ className }: { className: string }) {
  const count = usePendingCount();
  if (count === 0) return null;
  return (
    <span
      className={`min-w-4.5 rounded-full bg-accent-solid px-1.5 text-center font-semibold text-[11px] text-white tabular-nums leading-4.5 ${className}`}
    >
      {/* Making a number format would hold up a slow phone just as the inbox wakes. */}
      {count < 1000 ? count : formatCompact(count)}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
