"use client";

import { useMutation } from "@tanstack/react-query";
import { FlaskConical, ShieldPlus } from "lucide-react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Link } from "@/components/ui/link";
import { VisibleText } from "@/components/ui/visible-text";
import type { AuditEvent } from "@/lib/ledger/event";
import { studioPath } from "./paths";

/** For a decision in the log. It shows nothing unless the call was, or would have been, denied. Key it by the event. */
export function DeniedCallActions({ event }: { event: AuditEvent }) {
  const { type, agent = "", environment = "", tool = "", args, context, masked, truncated } = event;
  const request = { params: { environment, agent }, body: { tool, args, context, masked, truncated } };
  const meta = { topics: ["drafts" as const] };
  const grant = useMutation({
    mutationFn: () => api("POST /api/v1/drafts/{environment}/{agent}/grants", request),
    meta,
  });
  const test = useMutation({ mutationFn: () => api("POST /api/v1/drafts/{environment}/{agent}/tests", request), meta });
  const isDenied = type === "decision" && (event.observed ?? event).outcome === "deny";
  if (!useCan("agents.write") || !isDenied || !agent || !environment || !tool) return null;
  if (event.rule?.startsWith("guardrails.")) {
    return (
      <ButtonLink href="/settings/guardrails" size="sm" className="self-start">
        Open the guardrails
      </ButtonLink>
    );
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          pending={grant.isPending}
          disabled={grant.isSuccess}
          onClick={() => grant.mutate(undefined, { onSuccess: test.reset })}
        >
          <ShieldPlus /> Draft a rule that allows it
        </Button>
        <Button size="sm" pending={test.isPending} disabled={test.isSuccess} onClick={() => test.mutate()}>
          <FlaskConical /> Save as a test
        </Button>
      </div>
      <ErrorCallout error={grant.error ?? test.error} />
      {(grant.data || test.data) && (
        <Callout role="status" tone="success" title="In the draft, not yet published">
          <ul>
            {grant.data?.changes.map((text) => (
              <li key={text}>
                <VisibleText text={text} />
              </li>
            ))}
            {test.data && (
              <li>
                {test.data.replaced ? "The test of this call now expects" : "A new test expects"} the tier{" "}
                {test.data.expect}.
              </li>
            )}
          </ul>
          <Link href={studioPath(agent, { env: environment })} className="link touch-target">
            Open the draft
          </Link>
        </Callout>
      )}
    </div>
  );
}
