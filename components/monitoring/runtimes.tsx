"use client";

import { Plug } from "lucide-react";
import { useState } from "react";
import { useRuntimes } from "@/components/agents/queries";
import { useCan } from "@/components/api/viewer";
import { useRevokeKey } from "@/components/settings/queries";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { FewNames } from "@/components/ui/few-names";
import { SearchInput } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { searchFor } from "@/components/ui/search";
import { toast } from "@/components/ui/toast";
import { useFirstFew } from "@/components/ui/use-first-few";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import { own } from "@/lib/policy/json";
import { SetLevelDialog } from "./control-dialogs";

const STATUS_LOOKS = {
  connected: { tone: "success", label: "Connected" },
  silent: { tone: "warning", label: "Silent" },
  signed_off: { tone: "neutral", label: "Signed off" },
} as const;
const ORDER = Object.keys(STATUS_LOOKS);
const PAGE_ROWS = 50;
const PANEL_ROWS = 5;

export function RuntimesPage() {
  const [{ search }, set] = useUrlState({ search: "" });
  const finds = searchFor(search);
  const matches = ({ id, name, kind, environment, key_name, agents }: RuntimeSummary) =>
    finds(id, name, kind, environment, key_name, ...agents);
  return (
    <Page>
      <PageHeader
        title="Runtimes"
        description="What each has really loaded, as it last reported."
        actions={
          <SearchInput
            className="max-md:grow"
            aria-label="Search runtimes"
            placeholder="Name, agent or key"
            defaultValue={search}
            onChange={({ target }) => set({ search: target.value })}
          />
        }
      />
      <Card>
        <QueryState
          query={useRuntimes()}
          empty={
            <EmptyState icon={Plug} title="No runtime has connected in 7 days">
              The SDK, the MCP gateway and hooks each report here.
            </EmptyState>
          }
        >
          {({ items }) => <RuntimeList runtimes={items.filter(matches)} atMost={PAGE_ROWS} />}
        </QueryState>
      </Card>
    </Page>
  );
}

export function RuntimesPanel({ environment, agent }: { environment: string; agent?: string }) {
  const all = (
    <ButtonLink href={`/runtimes?${new URLSearchParams({ search: agent ?? environment })}`} size="sm">
      See all
    </ButtonLink>
  );
  return (
    <Card>
      <CardHeader title="Runtimes" actions={all} />
      <QueryState query={useRuntimes(agent)}>
        {({ items }) => (
          <RuntimeList runtimes={items.filter((it) => it.environment === environment)} atMost={PANEL_ROWS} />
        )}
      </QueryState>
    </Card>
  );
}

function RuntimeList({ runtimes, atMost }: { runtimes: RuntimeSummary[]; atMost: number }) {
  // By name, as each report would otherwise move a row from under the pointer.
  const sorted = runtimes.toSorted(
    (a, b) =>
      ORDER.indexOf(a.status) - ORDER.indexOf(b.status) ||
      (a.status === "connected" ? (a.name + a.id).localeCompare(b.name + b.id) : 0),
  );
  const [shown, more] = useFirstFew(sorted, atMost, PAGE_ROWS);
  if (runtimes.length === 0) return <p className="p-4 text-muted">No runtime matches.</p>;
  return (
    <>
      <ul className="divide-y">
        {shown.map((runtime) => (
          <RuntimeRow key={`${runtime.key_id} ${runtime.id}`} runtime={runtime} />
        ))}
      </ul>
      {more}
    </>
  );
}

function RuntimeRow({ runtime }: { runtime: RuntimeSummary }) {
  const { id, name, kind, environment, key_id, key_name, agents, status, error } = runtime;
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
          <VisibleText text={`${kind} · ${environment} · key ${key_name}`} /> · last seen{" "}
          <RelativeTime time={runtime.last_seen_at} />
        </p>
        {error && (
          <p className="text-deny text-xs">
            <VisibleText text={error} />
          </p>
        )}
      </div>
      <LoadedVersions runtime={runtime} />
      <div className="flex justify-end gap-2 max-md:w-full max-md:empty:hidden max-md:*:flex-1 md:w-44">
        {isRunning && canRestrict && (
          <Button size="sm" onClick={() => setDialog("level")}>
            Restrict
          </Button>
        )}
        {isRunning && canRevoke && (
          <Button size="sm" onClick={() => setDialog("revoke")}>
            Revoke key
          </Button>
        )}
      </div>
      {dialog === "level" && <SetLevelDialog environment={environment} agents={agents} runtime={id} onClose={close} />}
      <ConfirmDialog
        danger
        open={dialog === "revoke"}
        onOpenChange={close}
        title={<VisibleText text={`Revoke the key ${key_name}?`} />}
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
        <FewNames names={agents.filter(isBehind).map((agent) => `${held(agent)} · behind v${own(live, agent)}`)} />
      </p>
      <FewNames names={agents.filter((agent) => !isBehind(agent)).map(held)} />
    </div>
  );
}
