"use client";

import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { useRevokeKey } from "@/components/settings/queries";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { FewNames } from "@/components/ui/few-names";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import { own } from "@/lib/policy/json";
import { SetLevelDialog } from "./control-dialogs";

/** In the order that lists show them. */
export const STATUS_LOOKS = {
  connected: { tone: "success", label: "Connected" },
  silent: { tone: "warning", label: "Silent" },
  signed_off: { tone: "neutral", label: "Signed off" },
} as const;

const KIND_WORDS: Record<string, string> = { sdk: "SDK", mcp: "MCP gateway", hook: "Hook" };

/** With `agent`, it gives the version of that agent alone. */
export function RuntimeRow({ runtime, agent }: { runtime: RuntimeSummary; agent?: string }) {
  const { name, kind, environment, key_id, key_name, agents, status, error } = runtime;
  const [dialog, setDialog] = useState<"level" | "revoke">();
  const revoke = useRevokeKey();
  const canRestrict = useCan("breaker.tighten");
  const canRevoke = useCan("keys.manage");
  const isRunning = status !== "signed_off";
  const close = () => setDialog(undefined);
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="wrap-anywhere min-w-0 flex-1 basis-64">
        <p className="font-medium">
          <VisibleText text={name} />{" "}
          <Badge dot tone={STATUS_LOOKS[status].tone}>
            {STATUS_LOOKS[status].label}
          </Badge>{" "}
          {isRunning && !runtime.controls_current && <Badge tone="warning">Breaker not applied</Badge>}
        </p>
        <p className="mt-0.5 text-muted text-xs">
          <VisibleText text={`${own(KIND_WORDS, kind) ?? kind} · ${environment} · key “${key_name}”`} /> · last seen{" "}
          <RelativeTime time={runtime.last_seen_at} />
        </p>
        {error && (
          <p className="text-deny text-xs">
            <VisibleText text={error} />
          </p>
        )}
      </div>
      <LoadedVersions runtime={agent ? { ...runtime, agents: [agent] } : runtime} />
      <div className="flex justify-end gap-2 max-md:w-full max-md:empty:hidden max-md:*:flex-1 md:w-44">
        {isRunning && canRestrict && (
          <Button size="sm" aria-label={`Restrict ${name}`} onClick={() => setDialog("level")}>
            Restrict
          </Button>
        )}
        {isRunning && canRevoke && (
          <Button size="sm" onClick={() => setDialog("revoke")}>
            Revoke key
          </Button>
        )}
      </div>
      {dialog === "level" && (
        <SetLevelDialog environment={environment} agents={agents} runtime={runtime} onClose={close} />
      )}
      <ConfirmDialog
        danger
        open={dialog === "revoke"}
        onOpenChange={close}
        title={<VisibleText text={`Revoke the key “${key_name}”?`} />}
        description="Every runtime that uses it will deny every call. This can't be undone."
        confirmLabel="Revoke"
        onConfirm={() => revoke.mutateAsync(key_id).then(() => toast.success("The key is revoked."))}
      />
    </li>
  );
}

function LoadedVersions({ runtime: { agents, loaded, live, status } }: { runtime: RuntimeSummary }) {
  const isBehind = (agent: string) =>
    status !== "signed_off" && own(loaded, agent) !== (own(live, agent) ?? own(loaded, agent));
  const held = (agent: string) => `${agent} ${own(loaded, agent) ? `v${own(loaded, agent)}` : "not loaded"}`;
  return (
    <div className="wrap-anywhere min-w-0 flex-1 basis-56 text-xs">
      <p className="text-medium">
        <FewNames names={agents.filter(isBehind).map((agent) => `${held(agent)} (v${own(live, agent)} is live)`)} />
      </p>
      <FewNames names={agents.filter((agent) => !isBehind(agent)).map(held)} />
    </div>
  );
}
