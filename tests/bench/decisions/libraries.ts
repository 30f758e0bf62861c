import { createMongoAbility } from "@casl/ability";
import * as cedar from "@cedar-policy/cedar-wasm/nodejs";
import { PolicyEngine } from "@microsoft/agent-governance-sdk";
import { newEnforcer, newModelFromString } from "casbin";
import { factsOf, PAY_HOST, sliced, WORKSPACE } from "./fleet";

const SOURCES = `${WORKSPACE}/src/`;

/** A peer as a function from a call to its tier. Each rule is named for the tier that it gives. */
function peer(grants, build, tierOf) {
  const sliceFor = sliced(grants, build);
  return (call) => {
    const slice = sliceFor(call);
    return (slice && tierOf(slice, factsOf(call))) ?? "deny";
  };
}

export async function casbin(grants) {
  const MATCHERS = {
    amount: "r.call.tenant == r.call.own_tenant && r.call.amount > p.from && r.call.amount <= p.to",
    path: 'startsWith(r.call.path, p.from) && !endsWith(r.call.path, "/.env")',
    url: "endsWith(r.call.host, p.from)",
  };
  const enforcers = new Map();
  for (const grant of grants) {
    const { kind, low, medium, folder, domain } = grant;
    const enforcer = await newEnforcer(
      newModelFromString(
        `[request_definition]\nr = call\n[policy_definition]\np = tier, from, to\n[policy_effect]\ne = some(where (p.eft == allow))\n[matchers]\nm = ${MATCHERS[kind]}`,
      ),
    );
    await enforcer.addFunction("startsWith", (text, start) => text.startsWith(start));
    await enforcer.addFunction("endsWith", (text, end) => text.endsWith(end));
    const rules = {
      amount: [
        ["low", 0, low],
        ["medium", low, medium],
        ["high", medium, 1e9],
      ],
      path: [
        ["low", folder, ""],
        ["high", SOURCES, ""],
      ],
      url: [
        ["low", domain, ""],
        ["medium", PAY_HOST, ""],
      ],
    }[kind];
    await enforcer.addPolicies(rules.map((rule) => rule.map(String)));
    enforcers.set(grant, enforcer);
  }
  return peer(
    grants,
    (grant) => enforcers.get(grant),
    (enforcer, facts) => {
      const [isAllowed, rule] = enforcer.enforceExSync(facts);
      return isAllowed ? rule[0] : undefined;
    },
  );
}

/** Its conditions only compare with constants, so the caller also works out prefixes and suffixes. */
export function agentGovernance(grants) {
  const build = (grant) => {
    const { kind, low, medium, agent } = grant;
    const conditions = {
      amount: {
        low: `is_own and amount <= ${low}`,
        medium: `is_own and amount > ${low} and amount <= ${medium}`,
        high: `is_own and amount > ${medium}`,
      },
      path: { low: "in_folder", high: "in_sources" },
      url: { low: "in_domain", medium: `host == '${PAY_HOST}'` },
    }[kind];
    const rules = Object.entries(conditions).map(([name, condition]) => ({ name, condition, ruleAction: "allow" }));
    const engine = new PolicyEngine();
    engine.loadPolicy({ name: agent, agents: ["*"], rules, default_action: "deny" });
    return { engine, grant };
  };
  return peer(grants, build, ({ engine, grant }, { agent, amount, tenant, own_tenant, path, host }) => {
    const context = {
      amount,
      host,
      is_own: tenant === own_tenant,
      in_folder: path.startsWith(grant.folder) && !path.endsWith("/.env"),
      in_sources: path.startsWith(SOURCES),
      in_domain: host.endsWith(grant.domain),
    };
    return engine.evaluatePolicy(agent, context).matchedRule;
  });
}

export function cedarWasm(grants) {
  const build = ({ agent, tool, kind, low, medium, folder, domain }) => {
    const isOwn = "context.tenant == context.own_tenant";
    const conditions = {
      amount: {
        low: `${isOwn} && context.amount <= ${low}`,
        medium: `${isOwn} && context.amount > ${low} && context.amount <= ${medium}`,
        high: `${isOwn} && context.amount > ${medium}`,
      },
      path: {
        low: `context.path like "${folder}*" && !(context.path like "*/.env")`,
        high: `context.path like "${SOURCES}*"`,
      },
      url: { low: `context.host like "*${domain}"`, medium: `context.host == "${PAY_HOST}"` },
    }[kind];
    const policies = Object.entries(conditions).map(([tier, when]) => [
      tier,
      `permit(principal, action, resource) when { ${when} };`,
    ]);
    cedar.preparsePolicySet(`${agent} ${tool}`, { staticPolicies: Object.fromEntries(policies) });
    return `${agent} ${tool}`;
  };
  return peer(grants, build, (preparsedPolicySetId, { agent, tool, ...context }) => {
    const request = {
      principal: { type: "Agent", id: agent },
      action: { type: "Action", id: "call" },
      resource: { type: "Tool", id: tool },
    };
    return cedar.statefulIsAuthorized({ ...request, context, entities: [], preparsedPolicySetId }).response.diagnostics
      .reason[0];
  });
}

export function casl(grants) {
  const build = ({ kind, low, medium, folder, domain }) => {
    const conditions = {
      amount: {
        low: { tenant: "acme", amount: { $lte: low } },
        medium: { tenant: "acme", amount: { $gt: low, $lte: medium } },
        high: { tenant: "acme", amount: { $gt: medium } },
      },
      path: { low: { path: { $regex: `^${folder}.*(?<!/\\.env)$` } }, high: { path: { $regex: `^${SOURCES}` } } },
      url: { low: { host: { $regex: `${domain.replaceAll(".", "\\.")}$` } }, medium: { host: PAY_HOST } },
    }[kind];
    const rules = Object.entries(conditions).map(([reason, conditions]) => ({
      action: "call",
      subject: "Tool",
      conditions,
      reason,
    }));
    return createMongoAbility(rules, { detectSubjectType: () => "Tool" });
  };
  return peer(grants, build, (ability, facts) => ability.relevantRuleFor("call", facts)?.reason);
}
