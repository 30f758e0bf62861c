import { ChevronLeft } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";

const widths = { narrow: "max-w-3xl", normal: "max-w-6xl", full: "" };

/** A page's margins, and the gaps between its sections. */
export function Page({
  width = "normal",
  className,
  ...props
}: ComponentProps<"div"> & { width?: keyof typeof widths }) {
  return (
    <div
      className={cn("mx-auto flex w-full flex-col gap-5 p-4 md:px-8 md:py-7", widths[width], className)}
      {...props}
    />
  );
}

type PageHeaderProps = {
  title: ReactNode;
  description?: ReactNode;
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
};

export function PageHeader({ title, description, badges, actions, back }: PageHeaderProps) {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow-999 basis-72">
        {back && (
          <Link
            href={back.href}
            className="touch-target mb-1.5 -ml-1 inline-flex items-center text-muted hover:text-ink"
          >
            <ChevronLeft className="size-4" />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
          {badges}
        </div>
        {description && <div className="wrap-anywhere mt-1 text-muted">{description}</div>}
      </div>
      {actions && <div className="flex min-w-0 grow flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}
