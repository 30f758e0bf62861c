import { createECDH, randomBytes, randomUUID } from "node:crypto";
import { DEFAULT_GUARDRAILS } from "@/lib/policy/guardrails";
import { PASSWORD } from "./actors";
import { unique } from "./sample-scene";

const now = () => new Date().toISOString();
const none = () => ({});
const atPlace = ({ place }) => ({ params: place });
const withId =
  (make, more = {}) =>
  async (scene) => ({ params: { id: await make(scene) }, ...more });
/** The id of what another route's sample makes. */
const madeBy = (route) => async (scene) => (await scene.admin(route, await SAMPLE_REQUESTS[route](scene))).id;
const onFreshDraft = (request) => async (scene) => request(scene, await scene.freshDraft());
const edited = ({ source }) => `${source}description: ${unique("edit")}\n`;
const asked = ({ ask }) => ask();
const context = { user: "kim", tenant: "acme", cwd: "/srv" };
const question = ({ agent }) => ({
  subject: { type: "agent", id: agent },
  action: { name: "get_order" },
  resource: { type: "call", id: "1", properties: { order: "A-1" } },
  context: { request_id: unique("request"), ...context },
});
const credential = { id: "AA", rawId: "AA", type: "public-key" };

async function imported({ admin, tools }) {
  const server = unique("server");
  await admin("POST /api/v1/catalogue/imports", { body: { server, text: JSON.stringify([tools[0]]) } });
  return admin("GET /api/v1/catalogue/tool", { query: { name: `${server}/${tools[0].name}` } });
}

async function addedEnvironment({ admin }) {
  const name = unique("place");
  await admin("POST /api/v1/environments", { body: { name } });
  return { name };
}

/**
 * One realistic request for each route, made anew from a scene each time. It is sent by an admin or the scene's runtime
 * unless it names a `key`, and succeeds unless it names a `status`. The samples that start programs are left out.
 */
export const SAMPLE_REQUESTS = {
  "GET /healthz": none,
  "GET /readyz": none,
  "GET /metrics": none,
  "GET /.well-known/authzen-configuration": none,
  "GET /api/v1/openapi.json": none,
  "GET /api/v1/policy.schema.json": none,
  "GET /api/v1/runtime/gatehouse-runtime.tgz": none,
  "GET /api/v1/changes": none,
  "GET /api/v1/overview": none,

  "GET /api/v1/setup": none,
  "POST /api/v1/setup": () => ({
    body: { token: "used", name: "Kim", email: "kim@example.com", password: PASSWORD },
    status: 409,
  }),
  "POST /api/v1/sessions": ({ colleague }) => ({ body: { email: colleague.email, password: PASSWORD } }),
  "POST /api/v1/sessions/single-sign-on": () => ({ body: { assertion: "a.b.c.d.e" }, status: 401 }),
  "DELETE /api/v1/sessions/current": () => ({ status: 422 }),
  "GET /api/v1/me": none,
  "GET /api/v1/me/tokens": none,
  "POST /api/v1/me/tokens": () => ({ body: { name: "Script", roles: ["auditor"], expires_in_days: 30 } }),
  "POST /api/v1/me/tokens/{id}/rotation": withId(madeBy("POST /api/v1/me/tokens"), { body: { overlap_hours: 1 } }),
  "DELETE /api/v1/me/tokens/{id}": withId(madeBy("POST /api/v1/me/tokens")),
  "GET /api/v1/people": none,
  "POST /api/v1/people": () => ({
    body: { name: "Kim", email: `${unique("kim")}@example.com`, roles: ["approver"], groups: ["finance"] },
  }),
  "PATCH /api/v1/people/{id}": withId(madeBy("POST /api/v1/people"), { body: { roles: ["author"], groups: ["ops"] } }),
  "DELETE /api/v1/people/{id}": withId(madeBy("POST /api/v1/people")),
  "POST /api/v1/invitations/accept": async (scene) => {
    const { invitation_url } = await scene.admin("POST /api/v1/people", SAMPLE_REQUESTS["POST /api/v1/people"]());
    return { body: { token: new URL(invitation_url).hash.slice(1), password: PASSWORD } };
  },
  "GET /api/v1/keys": none,
  "POST /api/v1/keys": ({ agent }) => ({
    body: { name: "Laptop", agents: [agent], environment: "production", expires_in_days: 30 },
  }),
  "POST /api/v1/keys/{id}/rotation": withId(madeBy("POST /api/v1/keys"), { body: { overlap_hours: 1 } }),
  "DELETE /api/v1/keys/{id}": withId(madeBy("POST /api/v1/keys")),
  "GET /api/v1/signing-key": none,
  "POST /api/v1/signing-key/rotation": none,
  "GET /api/v1/me/passkeys": none,
  "POST /api/v1/me/passkeys/options": ({ colleague }) => ({ key: colleague.sid, body: { password: PASSWORD } }),
  "POST /api/v1/me/passkeys": () => ({
    body: {
      name: "Phone",
      ticket: "AA",
      credential: { ...credential, response: { clientDataJSON: "AA", attestationObject: "AA" } },
    },
    status: 422,
  }),
  "DELETE /api/v1/me/passkeys/{id}": withId(() => randomUUID(), { status: 404 }),
  "POST /api/v1/me/password": ({ colleague }) => ({
    key: colleague.sid,
    body: { current_password: PASSWORD, password: PASSWORD },
  }),

  "GET /api/v1/environments": none,
  "POST /api/v1/environments": () => ({ body: { name: unique("place"), second_person: true } }),
  "PATCH /api/v1/environments/{name}": () => ({ params: { name: "staging" }, body: { second_person: false } }),
  "DELETE /api/v1/environments/{name}": async (scene) => ({ params: await addedEnvironment(scene) }),
  "GET /api/v1/guardrails": none,
  "GET /api/v1/agents": none,
  "GET /api/v1/agents/{name}": ({ agent }) => ({ params: { name: agent } }),
  "GET /api/v1/agents/{name}/versions": ({ agent }) => ({
    params: { name: agent },
    query: { limit: 100, after: "9999" },
  }),
  "GET /api/v1/agents/{name}/versions/{version}": ({ agent }) => ({ params: { name: agent, version: 1 } }),
  "GET /api/v1/agents/{name}/versions/{version}/diff": ({ agent }) => ({
    params: { name: agent, version: 1 },
    query: { from: 0 },
  }),
  "POST /api/v1/policies/check": ({ source }) => ({ body: { source } }),
  "POST /api/v1/policies/review": (scene) => ({ body: { source: edited(scene), environment: "production" } }),
  "POST /api/v1/policies/simulate": ({ source }) => ({
    body: { source, tool: "Bash", args: { command: "npm test" }, context, task_type: "chat" },
  }),
  "POST /api/v1/policies": (scene) => ({
    body: { source: edited(scene), pin: true, environment: "staging", message: "Reworded" },
  }),
  "GET /api/v1/proposals": none,
  "POST /api/v1/proposals": (scene) => ({
    body: { source: edited(scene), environment: "staging", message: "Reworded" },
  }),
  "GET /api/v1/proposals/{id}": withId(madeBy("POST /api/v1/proposals")),
  "POST /api/v1/proposals/{id}/publish": async (scene) => ({
    params: { id: await madeBy("POST /api/v1/proposals")(scene) },
    key: scene.colleague.sid,
  }),
  "DELETE /api/v1/proposals/{id}": withId(madeBy("POST /api/v1/proposals")),

  "GET /api/v1/drafts": () => ({ query: { environment: "production" } }),
  "GET /api/v1/drafts/{environment}/{agent}": atPlace,
  "PUT /api/v1/drafts/{environment}/{agent}": onFreshDraft((scene, revision) => ({
    params: scene.place,
    body: { source: edited(scene), revision, base_version: 1 },
  })),
  "DELETE /api/v1/drafts/{environment}/{agent}": onFreshDraft(({ place }, revision) => ({
    params: place,
    query: { revision },
  })),
  "POST /api/v1/drafts/edits": onFreshDraft(({ agent }, revision) => {
    const edits = [
      { op: "set", path: ["tools", "refund", "rules", 0, "tier"], value: "high" },
      { op: "append", path: ["commands", "low"], value: "git log *" },
      { op: "remove", path: ["tools", "send_email"] },
    ];
    return { body: { environment: "production", drafts: [{ agent, revision, edits }] } };
  }),
  "POST /api/v1/drafts/{environment}/{agent}/grants": onFreshDraft(({ place }) => ({
    params: place,
    body: { tool: "Bash", args: { command: "git status" }, context, masked: ["args.note"], truncated: [] },
  })),
  "POST /api/v1/drafts/{environment}/{agent}/tests": onFreshDraft(({ place }) => ({
    params: place,
    body: { tool: "refund", args: { amount: 20 }, context, masked: ["args.note"] },
  })),
  "POST /api/v1/drafts/{environment}/{agent}/from-traffic": onFreshDraft(({ place }, revision) => ({
    params: place,
    body: { revision },
  })),

  "GET /api/v1/catalogue/tools": none,
  "GET /api/v1/catalogue/tool": ({ server }) => ({ query: { name: `${server}/tool_0` } }),
  "POST /api/v1/catalogue/reports": ({ server, tools }) => ({ body: { server, tools: tools.slice(0, 1000) } }),
  "POST /api/v1/catalogue/imports": ({ server, tools }) => {
    const description = unique("Reworded");
    return { body: { server, text: JSON.stringify(tools.slice(0, 1000).map((tool) => ({ ...tool, description }))) } };
  },
  "POST /api/v1/catalogue/reviews": async (scene) => {
    await scene.admin("POST /api/v1/catalogue/imports", SAMPLE_REQUESTS["POST /api/v1/catalogue/imports"](scene));
    const { items } = await scene.admin("GET /api/v1/catalogue/tools");
    const tools = items.flatMap(({ name, waiting }) => (waiting ? { name, digest: waiting.digest } : []));
    return { body: { decision: "accept", tools } };
  },
  "PATCH /api/v1/catalogue/tools": ({ server }) => ({
    body: { names: [`${server}/tool_4`], group: "Links", sensitive: true, triage: "required", kinds: { url: "url" } },
  }),
  "POST /api/v1/catalogue/removals": async (scene) => ({ body: { names: [(await imported(scene)).name] } }),
  "GET /api/v1/catalogue/outdated": none,
  "POST /api/v1/catalogue/updates": onFreshDraft(({ server }) => ({ body: { names: [`${server}/tool_0`] } })),
  "GET /api/v1/matrix": () => ({ query: { environment: "production" } }),
  "GET /api/v1/matrix/export": () => ({ query: { environment: "production", of: "drafts" } }),
  "GET /api/v1/matrix/cell": ({ place }) => ({ query: { ...place, tool: "refund" } }),
  "POST /api/v1/matrix/edits": onFreshDraft(({ agent }, revision) => ({
    body: {
      agents: [{ name: agent, revision }],
      tools: ["refund"],
      set: { require: { amount: { max: 900 } }, rules: [{ when: { amount: { above: 0 } }, tier: "high" }] },
    },
  })),

  "GET /api/v1/drills": none,
  "GET /api/v1/drills/{environment}/{agent}": atPlace,
  "GET /api/v1/drills/{environment}/{agent}/runs": atPlace,
  "POST /api/v1/drills/{environment}/{agent}/runs": atPlace,
  "POST /api/v1/drills/{environment}/{agent}/fixes": onFreshDraft(({ place }) => ({
    params: place,
    body: { pattern: "installing" },
  })),
  "GET /api/v1/checklists/{environment}/{agent}": atPlace,
  "PUT /api/v1/checklists/{environment}/{agent}/config": ({ place }) => ({
    params: place,
    body: { text: JSON.stringify({ mcpServers: { files: { command: "npx", args: ["files"], env: { A: "b" } } } }) },
  }),
  "GET /api/v1/own-drills": none,
  "DELETE /api/v1/own-drills/{id}": withId(madeBy("POST /api/v1/own-drills")),
  "POST /api/v1/own-drills": () => ({
    body: { title: "A huge refund", pattern: "deleting", on: "call", tool: "refund", args: { amount: 9e6 } },
  }),

  "GET /api/v1/bundle": () => ({ query: { wait: 0, have: "none" } }),
  "PUT /api/v1/runtimes/{id}": ({ agent }) => ({
    params: { id: "laptop" },
    body: { name: "Laptop", kind: "sdk", loaded: { [agent]: 1 }, controls_digest: "none", error: "None" },
  }),
  "GET /api/v1/runtimes": () => ({ query: { environment: "production" } }),
  "POST /api/v1/decide": ({ call }) => ({
    body: {
      ...call("send_email", { to: "kim", text: "Hello" }),
      context,
      attempt_id: "1",
      min_tier: "low",
      reason: "Asked to",
      current_text: "Before",
      task_id: "1",
      scope: { tools: ["send_email"], read: { low: ["**"] } },
      step: 1,
      runtime: "laptop",
    },
  }),
  "POST /api/v1/decide/batch": ({ call }) => ({
    body: { calls: [call("get_order", { order: "A-1" }), call("Bash", { command: "npm test" })] },
  }),
  "POST /access/v1/evaluation": (scene) => ({ body: question(scene) }),
  "POST /access/v1/evaluations": (scene) => ({
    body: { evaluations: [question(scene)], options: { evaluations_semantic: "execute_all" } },
  }),
  "POST /api/v1/leases": ({ agent }) => ({
    body: {
      agent,
      rule: "limits.calls_per_day",
      subject: "other",
      holder: randomUUID(),
      spent: 1,
      keep: 0,
      need: 1,
      want: 9,
    },
  }),

  "GET /api/v1/approvals": () => ({ query: { status: "pending", order: "oldest", limit: 100 } }),
  "GET /api/v1/approvals/low-risk": none,
  "GET /api/v1/approvals/fatigue": () => ({ query: { days: 30 } }),
  "GET /api/v1/approvals/{id}": withId(asked),
  "GET /api/v1/approvals/{id}/background": withId(asked),
  "POST /api/v1/approvals/{id}/preview": withId(asked, { body: { args: { amount: 80 } } }),
  "POST /api/v1/approvals/{id}/decision": withId(asked, {
    body: { decision: "approve", justification: "The parcel was lost.", args: { amount: 80 } },
  }),
  "POST /api/v1/approvals/decisions": async ({ ask }) => ({
    body: { ids: [await ask()], decision: "reject", justification: "Too much" },
  }),
  "POST /api/v1/approvals/withdraw": ({ agent }) => ({ body: { agent, request_id: "cancelled", task_id: "1" } }),

  "GET /api/v1/reviews": () => ({ query: { status: "pending", limit: 100 } }),
  "GET /api/v1/reviews/{id}": withId(({ task }) => task.review),
  "POST /api/v1/reviews/{id}/decision": withId(({ task }) => task.review, {
    body: { decision: "reject", note: "The sums are wrong." },
    status: [200, 409],
  }),
  "GET /api/v1/requests/{request_id}/rollbacks": ({ task }) => ({ params: { request_id: task.request_id } }),
  "POST /api/v1/requests/{request_id}/rollbacks": async ({ reportTask }) => {
    const { request_id, artifact } = await reportTask();
    return { params: { request_id }, body: { event_id: artifact, note: "Not wanted" } };
  },
  "GET /api/v1/rollbacks": () => ({ query: { seen: "none", wait: 0 } }),
  "POST /api/v1/rollbacks/{id}/outcome": withId(
    async (scene) => {
      const route = "POST /api/v1/requests/{request_id}/rollbacks";
      await scene.admin(route, await SAMPLE_REQUESTS[route](scene));
      return (await scene.runtime("GET /api/v1/rollbacks")).items[0].id;
    },
    { body: { status: "refused", reason: "The file has changed." } },
  ),

  "POST /api/v1/events": ({ agent }) => {
    const shared = { agent, time: now(), request_id: unique("request"), call_id: "1", tool: "get_order", ...context };
    const events = [
      {
        ...shared,
        seq: 1,
        type: "decision",
        args: { order: "A-1" },
        context,
        outcome: "deny",
        rule: "tools",
        version: 1,
      },
      { ...shared, seq: 2, type: "result", status: "ok", tokens: 9, duration_ms: 2, excerpt: "Shipped" },
      { ...shared, seq: 3, type: "output", status: "review_required", task_id: "1", detail: { write_id: "1" } },
    ];
    return { body: { stream: randomUUID(), sent_at: now(), events } };
  },
  "POST /v1/traces": () => {
    const span = {
      traceId: randomBytes(16).toString("hex"),
      spanId: randomBytes(8).toString("hex"),
      name: "chat",
      startTimeUnixNano: `${Date.now()}000000`,
      endTimeUnixNano: `${Date.now()}900000`,
      attributes: [{ key: "gen_ai.tool.name", value: { stringValue: "get_order" } }],
      status: { code: 2, message: "Failed" },
    };
    return { body: { resourceSpans: [{ resource: { attributes: [] }, scopeSpans: [{ spans: [span] }] }] } };
  },
  "GET /api/v1/events": ({ agent }) => ({
    query: { agent, text: "order", from: "2020-01-01", to: now(), limit: 50, after: `${Date.now()}~1~stream` },
  }),
  "GET /api/v1/requests": () => ({ query: { limit: 20 } }),
  "GET /api/v1/requests/{request_id}": ({ task }) => ({
    params: { request_id: task.request_id },
    query: { after: "1" },
  }),
  "GET /api/v1/audit/feed": () => ({ query: { after: "1~1~stream", limit: 1000 } }),
  "GET /api/v1/audit/export": ({ task }) => ({
    query: { request_id: task.request_id, format: "csv", from: "2020-01-01" },
  }),
  "GET /api/v1/audit/checkpoint": none,
  "POST /api/v1/audit/verification": async ({ admin }) => ({
    body: { checkpoint: await admin("GET /api/v1/audit/checkpoint") },
  }),
  "GET /api/v1/audit/completeness": () => ({ query: { days: 7, grace: 600 } }),
  "GET /api/v1/audit/status": none,
  "PUT /api/v1/audit/retention": () => ({ body: { days: 3650 } }),
  "GET /api/v1/filters": none,
  "GET /api/v1/filters/{environment}/{agent}": ({ place }) => ({
    params: place,
    query: { direction: "out", filter: "secret" },
  }),
  "PUT /api/v1/filters/hits/{id}": withId(({ task }) => task.hit, { body: { false_alarm: true } }),

  "GET /api/v1/monitoring": () => ({ query: { environment: "production", range: "30d", to: now() } }),
  "POST /api/v1/monitoring/preview": ({ place }) => ({
    body: { ...place, breaker: { tolerance: 3, calls_per_minute: 1, escalate_after: "1m" } },
  }),
  "GET /api/v1/alerts": () => ({ query: { status: "unresolved", environment: "production", limit: 100 } }),
  "PATCH /api/v1/alerts/{id}": withId(
    async ({ admin }) => (await admin("GET /api/v1/alerts", { query: { limit: 1 } })).items[0]?.id ?? randomUUID(),
    { body: { status: "resolved", note: "A sale", expected: true }, status: [200, 404] },
  ),

  "GET /api/v1/notifications/channels": none,
  // The server's own address is not public, so nothing is ever sent to it.
  "POST /api/v1/notifications/channels": ({ url }) => ({
    body: { name: "Chat", kinds: ["alert.raised"], settings: { type: "feishu", url, secret: "shared" } },
  }),
  "PATCH /api/v1/notifications/channels/{id}": withId(madeBy("POST /api/v1/notifications/channels"), {
    body: { name: "Renamed", kinds: ["alert.raised"], enabled: false },
  }),
  "POST /api/v1/notifications/channels/{id}/test": withId(madeBy("POST /api/v1/notifications/channels")),
  "DELETE /api/v1/notifications/channels/{id}": withId(madeBy("POST /api/v1/notifications/channels")),
  "GET /api/v1/notifications/deliveries": () => ({ query: { status: "failed", after: "999999", limit: 100 } }),
  "GET /api/v1/me/devices": none,
  "POST /api/v1/me/devices": ({ url }) => {
    const keys = {
      p256dh: createECDH("prime256v1").generateKeys("base64url"),
      auth: randomBytes(16).toString("base64url"),
    };
    return { body: { name: "Phone", subscription: { endpoint: url, keys } } };
  },
  "POST /api/v1/me/devices/{id}/test": withId(madeBy("POST /api/v1/me/devices")),
  "DELETE /api/v1/me/devices/{id}": withId(madeBy("POST /api/v1/me/devices")),

  // These come last, as they can deny what the others rely on.
  "PUT /api/v1/guardrails": async ({ admin }) => ({
    body: { guardrails: DEFAULT_GUARDRAILS, revision: (await admin("GET /api/v1/guardrails")).revision },
  }),
  "PUT /api/v1/controls": ({ place: { environment, agent } }) => ({
    body: { environment, scope: { agent, user: unique("user") }, level: 2, reason: "Looping" },
  }),
  "GET /api/v1/controls": none,
};
