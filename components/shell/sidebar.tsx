import { ChevronsUpDown, Search } from "lucide-react";
import { usePermitted, useViewer } from "@/components/api/viewer";
import { Avatar } from "@/components/ui/avatar";
import { Kbd } from "@/components/ui/kbd";
import { useHydrated } from "@/components/ui/use-hydrated";
import { AccountPanel } from "./account-panel";
import { Logo } from "./logo";
import { NavRow } from "./nav-link";
import { GROUPS, SECTIONS, type Section, UTILITIES } from "./navigation";

export function Sidebar({ onSearch }: { onSearch: () => void }) {
  const viewer = useViewer();
  const isMac = useHydrated() && navigator.userAgent.includes("Mac");
  const sections = usePermitted(SECTIONS);
  return (
    <aside
      aria-label="Sidebar"
      className="fixed inset-y-0 left-0 flex w-56 flex-col gap-3 overflow-y-auto border-r p-3 max-md:hidden"
    >
      <div className="flex h-9 shrink-0 items-center gap-2 px-1 font-semibold tracking-tight">
        <Logo />
        Gatehouse
      </div>
      <button
        type="button"
        onClick={onSearch}
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-md border bg-surface pr-1.5 pl-2 text-muted shadow-card hover:border-line-strong"
      >
        <Search className="size-4" />
        Search
        <Kbd className="ml-auto">{isMac ? "⌘K" : "Ctrl K"}</Kbd>
      </button>
      <nav aria-label="Main" className="flex flex-1 flex-col gap-0.5">
        {GROUPS.map((group) => (
          <Group key={group ?? ""} title={group} sections={sections.filter((section) => section.group === group)} />
        ))}
        <div className="flex-1" />
        {usePermitted(UTILITIES).map((section) => (
          <NavRow key={section.href} section={section} />
        ))}
      </nav>
      {/* The browser's own popover keeps a menu library out of the script that every page loads. */}
      <button
        type="button"
        popoverTarget="account-menu"
        aria-label={`Account menu: ${viewer.name}`}
        className="flex h-10 shrink-0 items-center gap-2 rounded-md px-1 text-left font-medium hover:bg-hover"
      >
        <Avatar name={viewer.name} />
        <span className="flex-1 truncate">{viewer.name}</span>
        <ChevronsUpDown className="mr-1 size-3.5 text-muted" />
      </button>
      <div
        id="account-menu"
        popover="auto"
        className="inset-auto bottom-14 left-3 w-64 animate-fade rounded-lg border bg-raised p-1.5 text-ink shadow-overlay"
      >
        <AccountPanel />
      </div>
    </aside>
  );
}

function Group({ title, sections }: { title?: string; sections: Section[] }) {
  return (
    <>
      {title && sections.length > 0 && <p className="mt-3 mb-0.5 px-2 text-muted text-xs">{title}</p>}
      {sections.map((section) => (
        <NavRow key={section.href} section={section} />
      ))}
    </>
  );
}
