"use client";

import { Badge } from "@/components/ui/badge";
import { own } from "@/lib/policy/json";
import { useRuntimes } from "./queries";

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
