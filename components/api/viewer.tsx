"use client";

import { Lock } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import type { Viewer } from "@/lib/contracts/access";
import { can, type Permission, ROLE_DETAILS, rolesWith } from "@/lib/contracts/roles";

export const ViewerContext = createContext<Viewer | undefined>(undefined);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("useViewer works only on pages under app/(console).");
  return viewer;
}

/** Decides what to show. The API decides what may happen. */
export function useCan(permission: Permission): boolean {
  return can(useViewer().roles, permission);
}

/** The entries of a table that this viewer may open. */
export function usePermitted<Entry extends { permission?: Permission }>(entries: readonly Entry[]): Entry[] {
  const { roles } = useViewer();
  return entries.filter(({ permission }) => !permission || can(roles, permission));
}

/** Wraps a page, and shows people without the permission which role they lack. */
export function Requires({ permission, children }: { permission: Permission; children: ReactNode }) {
  if (useCan(permission)) return children;
  const roles = rolesWith(permission).map((role) => ROLE_DETAILS[role].label);
  return (
    <EmptyState
      icon={Lock}
      titleAs="h1"
      title="You don't have access to this page"
      className="py-28"
      actions={<ButtonLink href="/">Go to the overview</ButtonLink>}
    >
      It needs the role {new Intl.ListFormat("en", { type: "disjunction" }).format(roles)}. An admin can change your
      roles.
    </EmptyState>
  );
}
