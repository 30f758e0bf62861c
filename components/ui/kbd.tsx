import type { ComponentProps } from "react";
import { cn } from "./cn";

/** Hidden on a phone, which has no keys. It takes the colour of the text around it, also on a button. */
export function Kbd({ className, ...props }: ComponentProps<"kbd">) {
  const look =
    "inline-flex h-4.5 min-w-4.5 items-center justify-center rounded border border-current/25 px-1 font-sans text-[11px] max-md:hidden";
  return <kbd className={cn(look, className)} {...props} />;
}
