import { useState } from "react";
import type { Place } from "@/components/agents/place";
import { useCan } from "@/components/api/viewer";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import { useCheckConfig, useChecklist } from "./queries";

const LOOKS = {
  pass: { label: "Met", tone: "success" },
  fail: { label: "Not met", tone: "danger" },
  unknown: { label: "Unknown", tone: "neutral" },
} as const;

export function Checklist({ place }: { place: Place }) {
  const [isChecking, setChecking] = useState(false);
  const mayCheck = useCan("agents.write");
  return (
    <Card role="region" aria-label="Go-live checklist">
      <CardHeader title="Go-live checklist" description="Computed from facts; nothing here is ticked by hand." />
      <QueryState query={useChecklist(place)}>
        {({ items, config_checked }) => (
          <ul className="divide-y">
            {items.map(({ id, title, status, facts }) => (
              <li key={id} className="flex flex-col gap-1 px-4 py-2.5">
                <div className="flex items-start justify-between gap-3">
                  <p className="font-medium">{title}</p>
                  <Badge tone={LOOKS[status].tone}>{LOOKS[status].label}</Badge>
                </div>
                {[...new Set(facts)].map((fact) => (
                  <p key={fact} className="wrap-anywhere text-muted text-xs">
                    <VisibleText text={fact} />
                  </p>
                ))}
                {id === "config" && config_checked && (
                  <p className="wrap-anywhere text-muted text-xs">
                    Checked <RelativeTime time={config_checked.at} /> by {config_checked.by}.
                  </p>
                )}
                {id === "config" && mayCheck && (
                  <Button size="sm" className="mt-1 self-start" onClick={() => setChecking(true)}>
                    Check a configuration
                  </Button>
                )}
              </li>
            ))}
          </ul>
        )}
      </QueryState>
      {isChecking && <ConfigDialog place={place} onClose={() => setChecking(false)} />}
    </Card>
  );
}

function ConfigDialog({ place, onClose }: { place: Place; onClose: () => void }) {
  const check = useCheckConfig(place);
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      className="md:max-w-xl"
      title="Check the MCP client's configuration"
      description="The server reads it once, and keeps only what it found: never the text, or a value in it."
      confirmLabel="Check"
      onConfirm={(values) => check.mutateAsync(textOf(values, "text"))}
    >
      <Field
        label="Configuration"
        hint="The JSON of Claude, Cursor, VS Code, Gemini CLI or Windsurf, such as .mcp.json."
      >
        <Textarea name="text" required rows={12} spellCheck={false} autoComplete="off" className="font-mono" />
      </Field>
    </ConfirmDialog>
  );
}
