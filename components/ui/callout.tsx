import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { type Tone, toneStyles } from "./badge";
import { cn } from "./cn";

const icons = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  severe: TriangleAlert,
  danger: CircleAlert,
};

type CalloutProps = Omit<ComponentProps<"div">, "title"> & { tone?: Tone; title?: ReactNode; action?: ReactNode };

export function Callout({ tone = "neutral", title, action, className, children, ...props }: CalloutProps) {
  const Icon = icons[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={cn(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5 max-md:[&>:is(a,button)]:grow",
        toneStyles[tone],
        className,
      )}
      {...props}
    >
      <div className="flex min-w-0 grow-999 basis-56 gap-2.5">
        <Icon className="mt-0.5 size-4 shrink-0" />
        <div className="wrap-anywhere min-w-0 flex-1 text-ink">
          {title && <p className="font-medium">{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows nothing while there is no error, so a mutation's `error` can be passed as it is. */
export function ErrorCallout({ error, ...props }: Omit<CalloutProps, "tone"> & { error: unknown }) {
  if (!error) return null;
  return (
    <Callout tone="danger" {...props}>
      {errorMessage(error)}
    </Callout>
  );
}
