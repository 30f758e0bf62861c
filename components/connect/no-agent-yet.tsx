import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { ConnectLink } from "./connect-link";

/** For a page that has nothing to show until an agent is live. `children` say what it will show. */
export function NoAgentYet({
  icon,
  environment,
  children,
}: {
  icon: LucideIcon;
  environment?: string;
  children: ReactNode;
}) {
  return (
    <Card>
      <EmptyState
        icon={icon}
        title={`No agent is live ${environment ? `in ${environment}` : "yet"}`}
        actions={<ConnectLink />}
      >
        {children}
      </EmptyState>
    </Card>
  );
}
