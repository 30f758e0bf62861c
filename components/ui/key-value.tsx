import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function KeyValueList({ className, ...props }: ComponentProps<"dl">) {
  return <dl className={cn("grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-2", className)} {...props} />;
}

/** Left out when it has no value, so optional facts need no condition. */
export function KeyValue({ label, children }: { label: ReactNode; children: ReactNode }) {
  if (children === undefined || children === null || children === false || children === "") return null;
  return (
    <>
      <dt className="wrap-anywhere text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
