export const tabList = "flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] [scrollbar-width:none]";

export const tab =
  "inline-flex h-11 shrink-0 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-ink aria-selected:text-ink aria-[current=page]:border-ink aria-[current=page]:text-ink md:h-9 [&_svg]:size-4";
