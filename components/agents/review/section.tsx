import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";

type SectionProps = { title: string; badge?: ReactNode; tone?: Tone; children?: ReactNode };

export function Section({ title, badge, tone, children }: SectionProps) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <div className="flex items-center gap-2">
        <h3 className="font-semibold">{title}</h3>
        {Boolean(badge) && <Badge tone={tone}>{badge}</Badge>}
      </div>
      {children}
    </section>
  );
}

export function Quiet({ children }: { children: ReactNode }) {
  return <p className="text-muted">{children}</p>;
}
