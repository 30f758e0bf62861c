import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";

type EmptyStateProps = {
  icon: LucideIcon;
  title: ReactNode;
  /** "h1" where this is all that the page holds. */
  titleAs?: "p" | "h1";
  children?: ReactNode;
  actions?: ReactNode;
  className?: string;
};

export function EmptyState({ icon: Icon, title, titleAs: Title = "p", children, actions, className }: EmptyStateProps) {
  return (
    <div className={cn("flex flex-col items-center px-6 py-14 text-center", className)}>
      <div className="mb-4 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon className="size-5" />
      </div>
      <Title className="font-semibold text-base">{title}</Title>
      {children && <div className="wrap-anywhere mt-1 max-w-sm text-balance text-muted">{children}</div>}
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2 empty:hidden">{actions}</div>}
    </div>
  );
}
