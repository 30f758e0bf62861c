import { TRACKER_TOOLS } from "@/tests/support/tool-lists";

export const listed = async (api, server) =>
  (await api.admin("GET /api/v1/catalogue/tools")).items.filter(({ name }) => name.startsWith(`${server}/`));

export async function review(api, server, decision = "accept") {
  const waiting = (await listed(api, server)).filter((tool) => tool.waiting);
  const tools = waiting.map(({ name, waiting: { digest } }) => ({ name, digest }));
  await api.admin("POST /api/v1/catalogue/reviews", { body: { decision, tools } });
}

export const importTools = (api, server, tools = TRACKER_TOOLS) =>
  api.admin("POST /api/v1/catalogue/imports", { body: { server, text: JSON.stringify({ tools }) } });

export const setCells = (api, agents, tools, set) =>
  api.admin("POST /api/v1/matrix/edits", { body: { agents: agents.map((name) => ({ name })), tools, set } });

export const draftOf = (api, agent) =>
  api.admin("GET /api/v1/drafts/{environment}/{agent}", { params: { environment: "production", agent } });
