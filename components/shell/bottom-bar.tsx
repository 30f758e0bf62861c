import { Menu, Search } from "lucide-react";
import { useRef } from "react";
import { usePermitted } from "@/components/api/viewer";
import { AccountPanel } from "./account-panel";
import { NavLink, NavRow, navRow, PendingCount } from "./nav-link";
import { SECTIONS, UTILITIES } from "./navigation";

const IN_BAR = 4;
const barItem =
  "relative flex h-14 min-w-0 flex-1 flex-col items-center justify-center gap-1 font-medium text-[11px] text-muted -outline-offset-2 aria-[current=page]:text-accent [&>svg]:size-5";

export function BottomBar({ onSearch }: { onSearch: () => void }) {
  const sections = usePermitted(SECTIONS);
  const others = [...sections.slice(IN_BAR), ...usePermitted(UTILITIES)];
  const more = useRef<HTMLDialogElement>(null);
  return (
    <nav
      aria-label="Main"
      className="fixed inset-x-0 bottom-0 z-30 flex h-(--bottom-bar) bg-surface shadow-[0_-1px_var(--color-line)] md:hidden"
    >
      {sections.slice(0, IN_BAR).map(({ href, label, icon: Icon }) => (
        <NavLink key={href} href={href} className={barItem}>
          <Icon />
          {label}
          {href === "/inbox" && <PendingCount className="absolute top-1 left-1/2 ml-1" />}
        </NavLink>
      ))}
      <button
        type="button"
        onClick={() => more.current?.showModal()}
        className={`${barItem} has-[+dialog_[aria-current]]:text-accent`}
      >
        <Menu />
        More
      </button>
      {/* Modal, so that the tap which dismisses it can't also press a button beneath. */}
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a dialog, and Enter on a link is a click */}
      <dialog
        ref={more}
        aria-label="More"
        onClick={({ target, currentTarget }) => {
          if (target === currentTarget || (target as Element).closest("a, [data-closes]")) currentTarget.close();
        }}
        className="mt-auto w-full max-w-none animate-rise rounded-t-2xl border-t bg-raised text-ink backdrop:bg-scrim"
      >
        <div className="p-3 pb-[max(0.75rem,env(safe-area-inset-bottom))]">
          {/* At the top, so that a double tap on More can't land on Sign out. */}
          <AccountPanel />
          <hr className="my-2" />
          <button type="button" data-closes onClick={onSearch} className={navRow}>
            <Search />
            Search
          </button>
          {others.map((section) => (
            <NavRow key={section.href} section={section} />
          ))}
        </div>
      </dialog>
    </nav>
  );
}
