import type { ComponentProps } from "react";
import { cn } from "./cn";
import { CopyButton } from "./copy-button";
import { VisibleText } from "./visible-text";

/** Lines wrap, so that nothing hides past the edge. `label` names the block and its copy button. */
export function CodeBlock({ code, label, className }: { code: string; label: string; className?: string }) {
  return (
    <figure aria-label={label} className={cn("flex min-w-0 items-start rounded-lg border bg-subtle", className)}>
      <pre className="min-w-0 flex-1 self-center py-2.5 pl-3 font-mono text-xs leading-5">
        <VisibleText text={code} />
      </pre>
      <CopyButton text={code} label={`Copy ${label}`} className="md:m-1.5" />
    </figure>
  );
}

export function Code({ className, ...props }: ComponentProps<"code">) {
  return (
    <code
      className={cn(
        "wrap-anywhere inline-block rounded bg-hover px-1 font-mono text-[0.9em] text-ink leading-normal",
        className,
      )}
      {...props}
    />
  );
}
