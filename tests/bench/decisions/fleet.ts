import { posix } from "node:path";
import { seeded } from "@/tests/bench/support/random";

export const WORKSPACE = "/srv/app";
export const PAY_HOST = "api.pay.example";
const TOOLS_PER_AGENT = 20;
const KINDS = ["amount", "amount", "path", "url"];

/** So many grants, each one agent's use of one tool: by amount and tenant, by path, or by host. */
export function grantsOf(count) {
  const random = seeded(`grants ${count}`);
  return Array.from({ length: count }, (_, index) => {
    const agent = `agent-${Math.floor(index / TOOLS_PER_AGENT)}`;
    const low = 10 + random.below(90);
    // Each tool of the catalogue has a schema of its own, and is granted to about ten agents.
    const number = index % Math.max(TOOLS_PER_AGENT, count / 10);
    return {
      agent,
      tool: `service/tool_${number}`,
      longest: 1000 + number,
      kind: KINDS[index % KINDS.length],
      low,
      medium: low * (2 + random.below(9)),
      folder: `${WORKSPACE}/docs-${agent}/`,
      domain: `.${agent}.example`,
    };
  });
}

/** Calls that all differ, each with the tier that it was made to get. */
export function callsOn(grants, count) {
  const random = seeded(`calls ${grants.length}`);
  const calls = Array.from({ length: count }, (_, n) => {
    const { agent, tool, kind, low, medium, domain } = random.pick(grants);
    const order = `A-${n}`;
    const [args, tier] = random.pick(
      {
        amount: [
          [{ order, amount: 1 + random.below(low), tenant: "acme" }, "low"],
          [{ order, amount: low, tenant: "acme" }, "low"],
          [{ order, amount: low + 1 + random.below(medium - low), tenant: "acme" }, "medium"],
          [{ order, amount: medium + 1 + n, tenant: "acme" }, "high"],
          [{ order, amount: 1, tenant: "globex" }, "deny"],
        ],
        path: [
          [{ path: `docs-${agent}/guides/page-${n}.md` }, "low"],
          [{ path: `${WORKSPACE}/docs-${agent}/./page-${n}.md` }, "low"],
          [{ path: `docs-${agent}/../src/module-${n}.ts` }, "high"],
          [{ path: `docs-${agent}/service-${n}/.env` }, "deny"],
          [{ path: `../other/file-${n}.txt` }, "deny"],
        ],
        url: [
          [{ url: `https://api${domain}/items/${n}?page=2` }, "low"],
          [{ url: `https://V2.Docs${domain}/${n}` }, "low"],
          [{ url: `https://${PAY_HOST}/charges/${n}` }, "medium"],
          [{ url: `https://api${domain}@elsewhere.example/${n}` }, "deny"],
        ],
      }[kind],
    );
    const context = { tenant: "acme" };
    return n % 20 === 0
      ? { agent, tool: "service/unlisted", args, context, tier: "deny" }
      : { agent, tool, args, context, tier };
  });
  // Calls arrive as JSON, whose strings are flat.
  return JSON.parse(JSON.stringify(calls));
}

/** No peer resolves a path or parses a URL, so its caller has to. */
export function factsOf({ agent, tool, args, context }) {
  return {
    agent,
    tool,
    amount: args.amount ?? 0,
    tenant: args.tenant ?? "",
    own_tenant: context.tenant,
    path: args.path === undefined ? "" : posix.resolve(WORKSPACE, args.path),
    host: args.url === undefined ? "" : new URL(args.url).host,
  };
}

/** One slice for each agent and tool, so that a peer never looks at another's rules. */
export function sliced(grants, build) {
  const byAgent = new Map(grants.map(({ agent }) => [agent, new Map()]));
  for (const grant of grants) byAgent.get(grant.agent).set(grant.tool, build(grant));
  return ({ agent, tool }) => byAgent.get(agent).get(tool);
}

export function policiesOf(grants) {
  const takes = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
  const policies = new Map();
  for (const { agent, tool, kind, low, medium, domain, longest } of grants) {
    const text = { type: "string", maxLength: longest };
    const policy = policies.get(agent) ?? {
      agent,
      workspace: WORKSPACE,
      tools: {},
      read: { low: [`docs-${agent}/**`], high: ["src/**"], deny: ["**/.env"] },
      hosts: { low: [`*${domain}`], medium: [PAY_HOST] },
      limits: "off",
    };
    policy.tools[tool] = {
      amount: {
        input: takes({ order: text, amount: { type: "number" }, tenant: text }),
        require: { tenant: { equals_context: "tenant" } },
        rules: [
          { when: { amount: { max: low } }, tier: "low" },
          { when: { amount: { above: low, max: medium } }, tier: "medium" },
          { when: { amount: { above: medium } }, tier: "high" },
        ],
      },
      path: { input: takes({ path: text }), kinds: { path: "read" }, tier: "low" },
      url: { input: takes({ url: text }), kinds: { url: "url" }, tier: "low" },
    }[kind];
    policies.set(agent, policy);
  }
  return [...policies.values()];
}
