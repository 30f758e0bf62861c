"use client";

import { useMutation } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { formatDateTime, plural } from "@/components/ui/format";
import { useClock } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { AgentDraft } from "./draft/use-draft";
import { useDeployments } from "./queries";

export function ObservingBanner({ draft: { agent, environment, session, readOnly } }: { draft: AgentDraft }) {
  const until = useDeployments(agent).find((live) => live.environment === environment)?.observe_until;
  const isObserving = useClock((now) => until != null && now < Date.parse(until));
  const fromTraffic = useMutation({
    async mutationFn() {
      const { revision } = (await session.sync()).saved;
      const params = { environment, agent };
      return api("POST /api/v1/drafts/{environment}/{agent}/from-traffic", { params, body: { revision } });
    },
    meta: { topics: ["drafts"] },
  });
  if (!until || !isObserving) return null;
  const drafted = fromTraffic.data;

  return (
    <>
      <Callout
        tone="warning"
        title={`This policy is not enforced until ${formatDateTime(until)}`}
        action={
          !readOnly && (
            <Button size="sm" pending={fromTraffic.isPending} onClick={() => fromTraffic.mutate()}>
              Draft a policy from its traffic
            </Button>
          )
        }
      >
        Calls in {environment} run, and what the policy would have decided is only recorded. Guardrails and the breaker
        still act.
      </Callout>
      <ErrorCallout error={fromTraffic.error} />
      {drafted && (
        <Callout
          role="status"
          tone="success"
          title={`The draft now grants what ${drafted.capped ? "the latest " : ""}${plural(drafted.calls, "recorded call")} needed`}
        >
          It no longer only observes. The agent did these things unchecked, so read each grant before you publish.
          <ul aria-label="Calls that stay denied" className="mt-1 list-disc pl-4 empty:hidden">
            {drafted.refused.map(({ tool, reason, count }) => (
              <li key={`${tool} ${reason}`}>
                <VisibleText text={`${tool} is not granted for ${plural(count, "different call")}: ${reason}`} />
              </li>
            ))}
          </ul>
        </Callout>
      )}
    </>
  );
}
