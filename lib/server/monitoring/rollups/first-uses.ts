import type { PolicyDocument } from "@/lib/policy/schema/document";
import { tablesOf } from "@/lib/policy/tools/built-in";
import { readBody } from "@/lib/server/audit/event-store";
import type { Sql } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";
import type { Stretch, Use } from "./roll-up";

/** Finding a call's hosts means judging it again, so a flood is sampled. */
const MAX_READ = 1000;

function toolsThatReachHosts({ hosts, tools = {} }: PolicyDocument): string[] {
  if (!hosts) return [];
  return Object.keys(tools).filter((name) =>
    tablesOf(name, tools[name]).some((table) => table === "hosts" || table === "commands"),
  );
}

/** The hosts that were named by the calls in a stretch of the log, but for those that were denied. */
export async function hostsUsed({ db, sql, policies }: Services, { from, until }: Stretch): Promise<Use[]> {
  const uses = new Map<string, Use>();
  for (const { name: environment } of await db.environment.findMany({ select: { name: true } })) {
    const { agents } = await policies.in(environment);
    const watched = [...agents.values()].flatMap(({ name, policy }) =>
      toolsThatReachHosts(policy.document).map((tool) => `${name} ${tool}`),
    );
    if (watched.length === 0) continue;
    const calls = await sql<{ agent: string; tool: string; body: string; at: Date }>(
      `SELECT agent, tool, body, occurred_at AS at FROM events
       WHERE txn >= $1::bigint AND txn < $2::bigint AND type = 'decision' AND outcome <> 'deny'
         AND environment = $3 AND agent || ' ' || tool = ANY($4::text[]) ORDER BY txn LIMIT ${MAX_READ}`,
      [from, until, environment, watched],
    );
    for (const { agent, tool, body, at } of calls) {
      const { args, context, user, tenant } = readBody(body);
      const { findings = [] } =
        agents.get(agent)?.policy.inspect({ tool, args, context: { ...context, user, tenant } }) ?? {};
      for (const { kind, subject } of findings) {
        const key = `${environment} ${agent} ${subject}`;
        if (kind === "host" && !uses.has(key))
          uses.set(key, { environment, agent, kind, name: subject.slice(0, 260), at });
      }
    }
  }
  return [...uses.values()];
}

/** Gives those that are new. */
export async function keepFirstUses(sql: Sql, uses: Use[]): Promise<Use[]> {
  if (uses.length === 0) return [];
  return sql<Use>(
    `INSERT INTO first_uses (environment, agent, kind, name, at)
     SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::timestamptz[])
     ON CONFLICT DO NOTHING RETURNING *`,
    (["environment", "agent", "kind", "name", "at"] as const).map((column) => uses.map((use) => use[column])),
  );
}
