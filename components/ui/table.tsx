import type { ComponentProps } from "react";
import { cn } from "./cn";
import { formatNumber } from "./format";

/** Scrolls sideways when it must. On a phone, hide lesser columns with `max-md:hidden`. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div tabIndex={0} className="relative overflow-x-auto rounded-[inherit]">
      <table aria-label={label} className={cn("w-full border-collapse text-left", className)} {...props} />
    </div>
  );
}

/** The header row: its children are Th cells. */
export function TableHead({ children }: ComponentProps<"tr">) {
  return (
    <thead>
      <tr className="border-b">{children}</tr>
    </thead>
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">) {
  return <tr className={cn("relative border-b last:border-0 has-[a]:hover:bg-subtle", className)} {...props} />;
}

const numericCell = "text-right tabular-nums";

export function Th({ numeric, className, ...props }: ComponentProps<"th"> & { numeric?: boolean }) {
  const base = "h-9 whitespace-nowrap px-3 font-medium text-muted text-xs first:pl-4 last:pr-4";
  return <th scope="col" className={cn(base, numeric && numericCell, className)} {...props} />;
}

export function Td({ numeric, className, children, ...props }: ComponentProps<"td"> & { numeric?: boolean }) {
  return (
    <td className={cn("h-11 px-3 py-1.5 first:pl-4 last:pr-4", numeric && numericCell, className)} {...props}>
      {typeof children === "number" ? formatNumber(children) : children}
    </td>
  );
}

/** On a link inside a Tr, makes the whole row its target. Other controls in that row need `relative`. */
export const rowLink = "font-medium after:absolute after:inset-0";
