import { LoaderCircle } from "lucide-react";
import { useRecentRequests } from "@/components/overview/queries";
import { agentPath, requestPath } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Step } from "./step";

export function FirstCall({ agent }: { agent: string }) {
  const { data } = useRecentRequests({ agent, limit: 5 });
  const request = data?.items.find(({ allowed, asked, denied }) => allowed + asked + denied > 0);
  const isWaiting = request && request.asked > 0 && !request.finished;
  return (
    <Step number={5} title="See the first call arrive" state={request ? "done" : "open"}>
      <div role="status">
        {request ? (
          <Callout tone="success" title={`${agent} is connected`}>
            {request.finished
              ? "Its task has finished."
              : `Its first call arrived.${isWaiting ? " One waits for your answer in the inbox." : ""}`}
          </Callout>
        ) : (
          <p className="flex items-center gap-2.5 rounded-lg border border-line-strong border-dashed px-3.5 py-3 text-muted">
            <LoaderCircle className="size-4 shrink-0 animate-spin" />
            Waiting for a call from {agent}…
          </p>
        )}
      </div>
      {request && (
        <div className="flex flex-wrap gap-2">
          {isWaiting && (
            <ButtonLink href="/inbox" variant="primary">
              Open the inbox
            </ButtonLink>
          )}
          <ButtonLink href={requestPath(request.request_id)}>Read the timeline</ButtonLink>
          <ButtonLink href={agentPath(agent)}>Edit the policy</ButtonLink>
        </div>
      )}
    </Step>
  );
}
