import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";

type StepProps = { number: number; title: string; state: "done" | "open" | "later"; children?: ReactNode };

const markers = { done: "bg-low-soft text-low", open: "bg-accent-soft text-accent", later: "bg-hover text-muted" };

export function Step({ number, title, state, children }: StepProps) {
  return (
    <li className="relative pb-7 not-last:before:absolute not-last:before:top-8 not-last:before:bottom-2 not-last:before:left-3 not-last:before:w-px not-last:before:bg-line max-md:before:hidden">
      <h2 className={cn("flex items-center gap-3 font-semibold", state === "later" && "text-muted")}>
        <span className={cn("grid size-6 place-items-center rounded-full text-xs", markers[state])}>
          {state === "done" ? <Check role="img" aria-hidden={false} aria-label="Done:" className="size-3.5" /> : number}
        </span>
        {title}
      </h2>
      {state !== "later" && <div className="mt-2 flex flex-col gap-2.5 md:pl-9">{children}</div>}
    </li>
  );
}
