import type { AgentSummary, VersionSummary } from "@/lib/contracts/agents";
import { isObserving } from "@/lib/policy";
import type { Transaction } from "@/lib/server/platform/database";
import type { AgentVersion } from "@/lib/server/platform/generated/client";
import { found } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { pageOf } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { policyWork } from "./policy-work";

export async function summariseAgents({ db, sql, policies }: Services, name?: string): Promise<AgentSummary[]> {
  const [latest, deployments] = await Promise.all([
    sql<Omit<AgentSummary, "live">>(
      `SELECT DISTINCT ON (agent) agent AS name, description, version AS latest_version, tool_count AS tools
       FROM agent_versions WHERE $1::text IS NULL OR agent = $1 ORDER BY agent, version DESC`,
      [name],
    ),
    db.deployment.findMany({
      where: { agent: name },
      include: { live: { select: { digest: true } } },
      orderBy: { environment: "asc" },
    }),
  ]);
  const agents = new Map<string, AgentSummary>(latest.map((agent) => [agent.name, { ...agent, live: [] }]));
  for (const { agent, environment, version, live, publishedBy, publishedAt } of deployments) {
    const policy = (await policies.in(environment)).agents.get(agent)?.policy;
    const until = policy && isObserving(policy, Date.now()) ? policy.document.observe_until : undefined;
    agents.get(agent)?.live.push({
      environment,
      version,
      digest: live.digest,
      published_by: publishedBy,
      published_at: publishedAt.toISOString(),
      observe_until: until ? new Date(until).toISOString() : null,
    });
  }
  return [...agents.values()];
}

export const listVersions: Handler<"GET /api/v1/agents/{name}/versions"> = async ({ db }, { params, query }) => {
  const rows = await db.agentVersion.findMany({
    where: { agent: params.name, version: { lt: query.after ? Number(query.after) : undefined } },
    omit: { source: true, document: true },
    orderBy: { version: "desc" },
    take: query.limit + 1,
  });
  return pageOf(rows, query.limit, presentVersion, (row) => String(row.version));
};

export const readVersion: Handler<"GET /api/v1/agents/{name}/versions/{version}"> = async ({ db }, { params }) => {
  const row = await versionRow(db, params.name, params.version);
  return { ...presentVersion(row), source: row.source };
};

export const diffVersions: Handler<"GET /api/v1/agents/{name}/versions/{version}/diff"> = async (
  services,
  { params, query },
) => {
  const { db } = services;
  const { from = params.version - 1 } = query;
  const after = await versionRow(db, params.name, params.version);
  const before = from > 0 ? await versionRow(db, params.name, from) : undefined;
  const changes = await policyWork(
    services,
    "changesBetween",
    before && JSON.parse(before.document),
    JSON.parse(after.document),
  );
  return { changes, from_source: before?.source ?? "" };
};

async function versionRow(db: Transaction, agent: string, version: number): Promise<AgentVersion> {
  const row = await db.agentVersion.findUnique({ where: { agent_version: { agent, version } } });
  return found(row, `version ${version} of ${agent}`);
}

export function presentVersion(row: Omit<AgentVersion, "source" | "document">): VersionSummary {
  const { agent, version, digest, author, message } = row;
  return { agent, version, digest, author, message, created_at: row.createdAt.toISOString() };
}
