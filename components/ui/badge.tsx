import type { ComponentProps } from "react";
import { cn } from "./cn";

export const toneStyles = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-low-soft text-low",
  warning: "bg-medium-soft text-medium",
  severe: "bg-high-soft text-high",
  danger: "bg-deny-soft text-deny",
};

export type Tone = keyof typeof toneStyles;

type BadgeProps = ComponentProps<"span"> & { tone?: Tone; dot?: boolean };

export function Badge({ tone = "neutral", dot, className, children, ...props }: BadgeProps) {
  return (
    <span
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs tabular-nums [&_svg]:size-3",
        toneStyles[tone],
        className,
      )}
      {...props}
    >
      {dot && <span className="size-1.5 rounded-full bg-current" />}
      {children}
    </span>
  );
}
