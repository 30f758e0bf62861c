import { usePathname } from "next/navigation";
import type { MouseEvent } from "react";

export const approvalPath = (id?: string) => (id ? `/inbox/${id}` : "/inbox");

export function useSelectedId(): string | undefined {
  return usePathname().split("/")[2];
}

/** Changes the address without asking the server for a page, so it is instant and works in a tunnel. */
export function select(id: string | undefined, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", approvalPath(id) + location.search);
}

/** The props of a link to a request, or with no id back to the list. */
export function linkTo(id?: string) {
  return {
    href: approvalPath(id),
    onClick(event: MouseEvent) {
      if (event.metaKey || event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      select(id);
    },
  };
}
