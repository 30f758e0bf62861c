import type { ReactNode } from "react";

export function Section({ title, note, children }: { title: string; note?: string; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-2 border-t pt-4">
      <h3 className="text-muted text-xs">
        <span className="font-semibold text-ink">{title}</span>
        {note && ` · ${note}`}
      </h3>
      {children}
    </div>
  );
}
