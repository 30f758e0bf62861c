"use client";

import { Plug } from "lucide-react";
import { STATUS_LOOKS } from "@/components/monitoring/runtime-row";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useFirstFew } from "@/components/ui/use-first-few";
import { VisibleText } from "@/components/ui/visible-text";
import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import { own } from "@/lib/policy/json";
import { useRuntimes } from "./queries";

export function RuntimeTable({ agent }: { agent: string }) {
  const query = useRuntimes(agent);
  const [shown, more] = useFirstFew(query.data?.items ?? [], 100);
  return (
    <Card>
      <QueryState
        query={query}
        empty={
          <EmptyState icon={Plug} title="No runtime has connected in 7 days">
            The SDK, the MCP gateway and hooks each report here the version that they have really loaded.
          </EmptyState>
        }
      >
        {() => (
          <Table label="Runtimes">
            <TableHead>
              <Th>Runtime</Th>
              <Th className="max-md:hidden">Environment</Th>
              <Th>Loaded</Th>
              <Th>Last seen</Th>
            </TableHead>
            <tbody>
              {shown.map((runtime) => (
                <RuntimeRow key={`${runtime.key_id} ${runtime.id}`} runtime={runtime} agent={agent} />
              ))}
            </tbody>
          </Table>
        )}
      </QueryState>
      {more}
    </Card>
  );
}

function RuntimeRow({ runtime, agent }: { runtime: RuntimeSummary; agent: string }) {
  const loaded = own(runtime.loaded, agent);
  const live = own(runtime.live, agent);
  const isConnected = runtime.status === "connected";
  return (
    <Tr>
      <Td className="wrap-anywhere py-2.5">
        <VisibleText text={runtime.name} />
        <p className="text-muted text-xs">
          <VisibleText text={`${runtime.kind} · key ${runtime.key_name}`} />
        </p>
        {runtime.error && (
          <p className="text-deny text-xs">
            <VisibleText text={runtime.error} />
          </p>
        )}
      </Td>
      <Td className="max-md:hidden">{runtime.environment}</Td>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="whitespace-nowrap">{loaded ? `Version ${loaded}` : "None"}</span>
          {live !== undefined && loaded === live && <Badge tone="success">Current</Badge>}
          {loaded !== live && <Badge tone={isConnected ? "warning" : "neutral"}>Behind</Badge>}
        </div>
      </Td>
      <Td className="whitespace-nowrap">
        {STATUS_LOOKS[runtime.status].label}
        <RelativeTime time={runtime.last_seen_at} className="block text-muted text-xs" />
      </Td>
    </Tr>
  );
}

/** How far the live version has spread among the runtimes that are connected. */
export function Rollout({ agent, environment, version }: { agent: string; environment: string; version: number }) {
  const runtimes = useRuntimes(agent).data?.items ?? [];
  const connected = runtimes.filter((runtime) => runtime.environment === environment && runtime.status === "connected");
  if (connected.length === 0) return null;
  const current = connected.filter(({ loaded }) => own(loaded, agent) === version).length;
  return (
    <Badge role="status" dot tone={current === connected.length ? "success" : "warning"}>
      Loaded by {current} of {connected.length} {connected.length === 1 ? "runtime" : "runtimes"}
    </Badge>
  );
}
