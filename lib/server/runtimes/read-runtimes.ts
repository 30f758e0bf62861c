import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import type { Key, Prisma } from "@/lib/server/platform/generated/client";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { controlsPart } from "./bundle-parts";
import { LISTED_FOR_MS } from "./presence";

/** A runtime reports at least once a minute. */
const SILENT_AFTER_MS = 90_000;
const MAX_LISTED = 2000;

export function runtimesThatAre(status: "connected" | "silent") {
  const lately = new Date(Date.now() - SILENT_AFTER_MS);
  return { signedOff: false, lastSeenAt: status === "connected" ? { gt: lately } : { lte: lately } };
}

export function actingFor({ agent, environment }: { agent?: string; environment?: string }) {
  return { key: { environment, agents: agent ? { has: agent } : undefined } };
}

export function countConnected({ db }: Services): Promise<number> {
  return db.runtime.count({ where: runtimesThatAre("connected") });
}

export const listRuntimes: Handler<"GET /api/v1/runtimes"> = async (services, { query }) => {
  const lastSeenAt = { gt: new Date(Date.now() - LISTED_FOR_MS) };
  return wholeList(await readRuntimes(services, { lastSeenAt, ...actingFor(query) }, MAX_LISTED));
};

/** The most recently seen first. */
export async function readRuntimes(
  services: Services,
  where: Prisma.RuntimeWhereInput,
  take?: number,
): Promise<RuntimeSummary[]> {
  const now = Date.now();
  const select = { id: true, name: true, environment: true, agents: true };
  const rows = await services.db.runtime.findMany({
    where,
    include: { key: { select } },
    orderBy: { lastSeenAt: "desc" },
    take,
  });
  const served = new Map<string, Awaited<ReturnType<typeof servedTo>>>();
  const summaries: RuntimeSummary[] = [];
  for (const { key, ...row } of rows) {
    const ofKey = served.get(key.id) ?? (await servedTo(services, key));
    served.set(key.id, ofKey);
    const isSilent = now - row.lastSeenAt.getTime() >= SILENT_AFTER_MS;
    summaries.push({
      id: row.id,
      name: row.name,
      kind: row.kind,
      environment: String(key.environment),
      key_id: key.id,
      key_name: key.name,
      agents: key.agents,
      loaded: row.loaded as Record<string, number>,
      live: ofKey.live,
      controls_current: row.controlsDigest === ofKey.controlsDigest,
      error: row.error,
      status: row.signedOff ? "signed_off" : isSilent ? "silent" : "connected",
      last_seen_at: row.lastSeenAt.toISOString(),
    });
  }
  return summaries;
}

async function servedTo(services: Services, key: Pick<Key, "id" | "environment" | "agents">) {
  const scope = { id: key.id, environment: String(key.environment), agents: new Set(key.agents) };
  const published = (await services.policies.in(scope.environment)).agents;
  const live = key.agents.flatMap((name) => published.get(name) ?? []);
  return {
    live: Object.fromEntries(live.map(({ name, version }) => [name, version])),
    controlsDigest: (await controlsPart(services, scope)).digest,
  };
}
