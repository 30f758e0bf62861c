import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { writePolicy } from "@/lib/policy/editing/write";
import { importTools, review } from "@/tests/server/catalogue/support";
import { shopPolicy } from "./policies";
import { TRACKER_TOOLS } from "./tool-lists";

export const unique = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

export const trackerTools = (count) =>
  Array.from({ length: count }, (_, n) => ({ ...TRACKER_TOOLS[n % TRACKER_TOOLS.length], name: `tool_${n}` }));

export const grantsOf = (server, tools) =>
  Object.fromEntries(
    tools.map(({ name, description, inputSchema: input }, n) => [
      `${server}/${name}`,
      { tier: ["low", "medium", "high"][n % 3], description, input },
    ]),
  );

/** An agent with this many tools from the catalogue, and all that the sample requests act on. */
export async function openScene(api, toolCount = 6) {
  const [agent, server] = [unique("agent"), unique("tracker")];
  const tools = trackerTools(toolCount);
  for (let from = 0; from < tools.length; from += 1000) await importTools(api, server, tools.slice(from, from + 1000));
  await review(api, server);
  const { tools: shopTools } = shopPolicy(agent);
  const source = writePolicy({
    agent,
    tools: { ...shopTools, Bash: { tier: "low" }, ...grantsOf(server, tools) },
    commands: { low: ["npm *"] },
    limits: { calls_per_day: 1_000_000 },
    approvals: { max_pending: 1000 },
    breaker: "off",
  });
  await api.publish(source);
  const { key, client: runtime } = await api.runtimeKey([agent]);
  const { admin } = api;
  const place = { environment: "production", agent };
  const call = (tool, args) => ({ agent, tool, args, request_id: unique("request") });

  /** Reports a task that wrote a file and is to be reviewed. */
  async function reportTask() {
    const [stream, request_id] = [randomUUID(), unique("request")];
    const hit = { direction: "out", filter: "secret", action: "redact", mode: "enforce", path: "", context: "" };
    const events = [
      { type: "input", text: "Sum up the week" },
      { type: "decision", tool: "get_order", args: { order: "A-1" }, outcome: "allow", tier: "low" },
      { type: "filter", detail: hit },
      { type: "artifact", text: "week.md", detail: { write_id: unique("write"), change: "created" } },
      { type: "output", status: "review_required", text: "Done" },
    ].map((event, index) => ({ ...event, agent, request_id, seq: index + 1, time: new Date().toISOString() }));
    await runtime("POST /api/v1/events", { body: { stream, events } });
    return { request_id, hit: `${stream}:3`, artifact: `${stream}:4` };
  }

  const task = await reportTask();
  let opened;
  while (!opened) {
    await sleep(100);
    [opened] = (await admin("GET /api/v1/reviews", { query: { request_id: task.request_id } })).items;
  }

  return {
    ...api,
    agent,
    server,
    tools,
    source,
    key,
    runtime,
    place,
    call,
    reportTask,
    task: { ...task, review: opened.id },
    colleague: await api.person(["admin"]),
    ask: async () => (await runtime("POST /api/v1/decide", { body: call("refund", { amount: 90 }) })).approval_id,
    /** Puts the draft back to the live text, and gives its revision. */
    async freshDraft() {
      const route = "/api/v1/drafts/{environment}/{agent}";
      const { revision } = await admin(`GET ${route}`, { params: place });
      return (await admin(`DELETE ${route}`, { params: place, query: { revision } })).revision;
    },
  };
}
