import { compareNames } from "@/lib/contracts/compare-names";
import { sha256 } from "@/lib/ledger/digest";
import { type GrantSummary, summariseGrant } from "@/lib/policy/grants";
import { isObject } from "@/lib/policy/json";
import { requireEnvironment } from "@/lib/server/agents/environments";
import { policyWork } from "@/lib/server/agents/policy-work";
import { found } from "@/lib/server/platform/http/problem";
import { perServer } from "@/lib/server/platform/per-server";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";
import { digestOf } from "./definitions";
import { toolsIn } from "./pin";

/** What the matrix needs of a tool in a policy, without its bulk. */
export interface ToolOutline extends GrantSummary {
  digest: string;
  inputDigest?: string;
  descriptionDigest?: string;
  group?: string;
  sensitive?: boolean;
  /** The arguments that have a kind. */
  kinds: string[];
}

interface Outline {
  revision: string;
  /** Absent when the text doesn't parse. */
  tools?: Map<string, ToolOutline>;
}

export interface AgentOutline {
  agent: string;
  live?: Outline;
  /** The live one while nobody has edited it. */
  draft: Outline;
}

const READ_AT_ONCE = 20;

/** By environment, then by version or revision, so that only a text that has changed is read again. */
const remembered = perServer(() => new Map<string, Map<string, Outline>>());

export async function outlinesIn(services: Services, environment: string): Promise<AgentOutline[]> {
  const { db } = services;
  await requireEnvironment(db, environment);
  const [deployments, drafts] = await Promise.all([
    db.deployment.findMany({ where: { environment } }),
    db.draft.findMany({ where: { environment }, omit: { source: true } }),
  ]);
  const before = remembered(services).get(environment);
  const now = new Map<string, Outline>();
  const agents = new Map<string, AgentOutline>();

  const unread = deployments.filter(({ agent, version }) => !before?.has(`${agent} ${version}`));
  const pause = takingTurns();
  for (let from = 0; from < unread.length; from += READ_AT_ONCE) {
    const OR = unread.slice(from, from + READ_AT_ONCE).map(({ agent, version }) => ({ agent, version }));
    for (const { agent, version, source, document } of await db.agentVersion.findMany({ where: { OR } })) {
      now.set(`${agent} ${version}`, outlineOf(source, JSON.parse(document)));
      await pause();
    }
  }
  for (const { agent, version } of deployments) {
    const key = `${agent} ${version}`;
    const live = found(now.get(key) ?? before?.get(key), `version ${version} of ${agent}`);
    now.set(key, live);
    agents.set(agent, { agent, live, draft: live });
  }
  for (const { agent, revision } of drafts) {
    let draft = before?.get(revision);
    if (!draft) {
      const row = await db.draft.findUnique({ where: { environment_agent: { environment, agent } } });
      if (!row) continue;
      draft = outlineOf(row.source, (await policyWork(services, "parse", row.source)).value);
    }
    now.set(draft.revision, draft);
    agents.set(agent, { ...agents.get(agent), agent, draft });
  }
  remembered(services).set(environment, now);
  return [...agents.values()].sort((a, b) => compareNames(a.agent, b.agent));
}

function outlineOf(source: string, policy: unknown): Outline {
  const tools = toolsIn(policy).map(([name, entry]): [string, ToolOutline] => {
    const { input, description, ...rest } = entry;
    const inputDigest = input === undefined ? undefined : digestOf(input);
    const descriptionDigest = description === undefined ? undefined : digestOf(description);
    const group = typeof entry.group === "string" ? entry.group : undefined;
    const digest = digestOf([rest, inputDigest, descriptionDigest]);
    const sensitive = typeof entry.sensitive === "boolean" ? entry.sensitive : undefined;
    const kinds = isObject(entry.kinds) ? Object.keys(entry.kinds) : [];
    return [name, { ...summariseGrant(entry), digest, inputDigest, descriptionDigest, group, sensitive, kinds }];
  });
  return { revision: sha256(source), tools: isObject(policy) ? new Map(tools) : undefined };
}
