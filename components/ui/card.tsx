import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Card({ className, ...props }: ComponentProps<"div">) {
  return <div className={cn("min-w-0 rounded-lg border bg-surface shadow-card", className)} {...props} />;
}

type CardHeaderProps = { title: ReactNode; description?: ReactNode; actions?: ReactNode; className?: string };

export function CardHeader({ title, description, actions, className }: CardHeaderProps) {
  return (
    <div className={cn("flex min-h-12 flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-2.5", className)}>
      <div className={cn("min-w-0 flex-1", description ? "basis-52" : "basis-24")}>
        <h2 className="font-semibold">{title}</h2>
        {description && <p className="mt-0.5 text-muted text-xs">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

export function CardBody({ className, ...props }: ComponentProps<"div">) {
  return <div className={cn("p-4", className)} {...props} />;
}

/** One quiet line where a list would be, such as "None yet." */
export function CardNote({ children }: { children: ReactNode }) {
  return <div className="p-4 text-muted">{children}</div>;
}
