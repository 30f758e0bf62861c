import { useCan } from "@/components/api/viewer";
import { agentPath } from "@/components/shell/paths";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, errorMessage } from "@/components/ui/callout";
import { Code } from "@/components/ui/code-block";
import type { RuleFatigue } from "@/lib/contracts/approval-fatigue";
import { useDraftLowerTier } from "./queries";

export function Suggestion({ rule }: { rule: RuleFatigue }) {
  const { agent, environment, tool, approved, suggestion } = rule;
  const draft = useDraftLowerTier(rule);
  const mayDraft = useCan("agents.write");
  const action = draft.isSuccess ? (
    <ButtonLink size="sm" href={`${agentPath(agent)}?${new URLSearchParams({ env: environment })}`}>
      Review the draft
    </ButtonLink>
  ) : (
    <Button size="sm" pending={draft.isPending} onClick={() => draft.mutate()}>
      Draft it as {suggestion?.tier}
    </Button>
  );
  return (
    <Callout
      tone="accent"
      title={`All ${approved} answered requests from ${agent} for ${tool} were approved`}
      action={mayDraft && action}
    >
      <Code>{rule.rule}</Code> could be {suggestion?.tier} instead of {rule.tier}.{" "}
      {mayDraft ? "Nothing changes until the draft is published." : "A policy author can draft that from this page."}
      {draft.error && (
        <p role="alert" className="mt-1 text-deny">
          {errorMessage(draft.error)}
        </p>
      )}
    </Callout>
  );
}
