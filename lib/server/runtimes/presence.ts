import type { RuntimeSummary } from "@/lib/contracts/runtimes";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { controlsPart } from "./bundle-parts";

/** A runtime reports at least once a minute. */
const SILENT_AFTER_MS = 90_000;
const LISTED_FOR_MS = 7 * 24 * 60 * 60 * 1000;
const MAX_LISTED = 2000;

export const reportRuntime: Handler<"PUT /api/v1/runtimes/{id}"> = async ({ db, bus }, { key, params, body }) => {
  const identity = { keyId: key.id, id: params.id };
  const state = {
    name: body.name,
    kind: body.kind,
    loaded: Object.fromEntries(Object.entries(body.loaded).filter(([agent]) => key.agents.has(agent))),
    controlsDigest: body.controls_digest ?? null,
    error: body.error ?? null,
    signedOff: body.signing_off,
    lastSeenAt: new Date(),
  };
  await db.runtime.upsert({ where: { keyId_id: identity }, create: { ...identity, ...state }, update: state });
  bus.announce("runtimes");
};

export function countConnected({ db }: Services): Promise<number> {
  return db.runtime.count({ where: { signedOff: false, lastSeenAt: { gt: new Date(Date.now() - SILENT_AFTER_MS) } } });
}

export async function listRuntimes(
  services: Services,
  { agent, environment }: { agent?: string; environment?: string },
) {
  const now = Date.now();
  const rows = await services.db.runtime.findMany({
    where: {
      lastSeenAt: { gt: new Date(now - LISTED_FOR_MS) },
      key: { environment, agents: agent ? { has: agent } : undefined },
    },
    include: { key: true },
    orderBy: { lastSeenAt: "desc" },
    take: MAX_LISTED,
  });

  const summaries = rows.map(async ({ key, ...row }): Promise<RuntimeSummary> => {
    const scope = { id: key.id, environment: String(key.environment), agents: new Set(key.agents) };
    const published = (await services.policies.in(scope.environment)).agents;
    const live = key.agents.flatMap((name) => published.get(name) ?? []);
    const isSilent = now - row.lastSeenAt.getTime() >= SILENT_AFTER_MS;
    return {
      id: row.id,
      name: row.name,
      kind: row.kind,
      environment: scope.environment,
      key_id: key.id,
      key_name: key.name,
      agents: key.agents,
      loaded: row.loaded as Record<string, number>,
      live: Object.fromEntries(live.map(({ name, version }) => [name, version])),
      controls_current: row.controlsDigest === (await controlsPart(services, scope)).digest,
      error: row.error,
      status: row.signedOff ? "signed_off" : isSilent ? "silent" : "connected",
      last_seen_at: row.lastSeenAt.toISOString(),
    };
  });
  return wholeList(await Promise.all(summaries));
}
