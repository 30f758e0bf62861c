import { setImmediate as nextTurn } from "node:timers/promises";
import type { Received } from "@/lib/contracts";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { withGrant, withTier } from "@/lib/policy/grants";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { readDocument } from "@/lib/policy/reading/document";
import { count } from "@/lib/policy/refusal";
import { tables } from "@/lib/policy/schema/tables";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import { editDrafts, liveVersionAt, type Place, readDraft } from "@/lib/server/agents/drafts";
import { policyWork, refusal } from "@/lib/server/agents/policy-work";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { outlinesIn } from "./outlines";
import { pinsOf, toolsIn } from "./pin";

const MOST_CELLS = 2000;

type Edits = Received<"POST /api/v1/drafts/edits", "body">["drafts"][number]["edits"];
type Setting = Received<"POST /api/v1/matrix/edits", "body">["set"];

export const readCell: Handler<"GET /api/v1/matrix/cell"> = async (services, { query: { tool, ...place } }) => {
  const { revision, policy, entries } = await openDraft(services, place);
  const live = await liveVersionAt(services.db, place);
  const held = entries.get(tool);
  const definition = held?.input ? undefined : (await definitionsOf(services, place.environment, [tool])).get(tool);
  return {
    revision,
    listed: held !== undefined,
    entry: held || definition ? { ...definition, ...held } : null,
    live: new Map(toolsIn(live && JSON.parse(live.document))).get(tool) ?? null,
    tables: [...Object.keys(tables), "tables"].filter((name) => policy[name] !== undefined),
  };
};

export const editCells: Handler<"POST /api/v1/matrix/edits"> = async (services, { person, body }) => {
  const { environment, tools, set } = body;
  if (tools.length * body.agents.length > MOST_CELLS) {
    throw new Problem("unprocessable", `One edit may set ${count(MOST_CELLS)} cells. Send a few agents at a time.`);
  }
  const definitions = await definitionsOf(services, environment, set === "none" ? [] : tools);
  const drafts = [];
  for (const { name: agent, revision } of new Map(body.agents.map((agent) => [agent.name, agent])).values()) {
    const draft = await openDraft(services, { environment, agent });
    const edits = tools.flatMap((tool) => cellEdits(agent, tool, draft.entries.get(tool), definitions.get(tool), set));
    drafts.push({ agent, revision: revision ?? draft.revision, edits });
    await nextTurn();
  }
  const { items, next } = await editDrafts(services, person, { environment, drafts });
  return { items: items.map(({ agent, revision, changed }) => ({ agent, revision, changed })), next };
};

function cellEdits(
  agent: string,
  tool: string,
  held: JsonObject | undefined,
  definition: JsonObject | undefined,
  set: Setting,
): Edits {
  const path = ["tools", tool];
  if (set === "none") return [{ op: "remove", path }];
  if (!held && !definition) {
    throw new Problem("unprocessable", `${tool} is not accepted in the catalogue, so nothing was changed.`);
  }
  const entry = held?.input ? held : { ...definition, ...held };
  const value = withGrant(entry, typeof set === "string" ? withTier(entry, set) : set);
  const checked = typeof set === "string" ? undefined : readDocument({ agent, tools: { [tool]: value } });
  if (checked?.ok === false) throw refusal("invalid_policy", `This grant doesn't fit ${tool}`, checked.problems);
  return sameValue(held, value) ? [] : [{ op: "set", path, value }];
}

async function openDraft(services: Services, place: Place) {
  const { source, revision, changed, live_version } = await readDraft(services.db, place);
  if (!changed && live_version === 0) {
    throw new Problem("not_found", `There is no agent named ${place.agent} in ${place.environment}.`);
  }
  const { value: policy, problems } = await policyWork(services, "parse", source);
  if (!isObject(policy)) throw refusal("invalid_policy", `Correct the draft of ${place.agent} first`, problems);
  return { revision, policy, entries: new Map(toolsIn(policy)) };
}

/** What a new grant starts from: nothing for a built-in tool, else the catalogue's copy, else another agent's. */
async function definitionsOf(services: Services, environment: string, names: string[]) {
  const definitions = new Map<string, JsonObject>(await pinsOf(services.db, names));
  for (const name of names) if (own(BUILT_IN_TOOLS, name)) definitions.set(name, {});
  const missing = new Set(names.filter((name) => !definitions.has(name)));
  if (missing.size === 0) return definitions;

  const outlines = await outlinesIn(services, environment);
  for (const stage of ["live", "draft"] as const) {
    for (const { agent, [stage]: outline } of outlines) {
      if (![...missing].some((name) => outline?.tools?.has(name))) continue;
      const live = stage === "live" ? await liveVersionAt(services.db, { environment, agent }) : undefined;
      const policy = live ? JSON.parse(live.document) : (await openDraft(services, { environment, agent })).policy;
      for (const [name, entry] of toolsIn(policy)) {
        const { require: _require, tier: _tier, rules: _rules, extra_args: _extra, ...definition } = entry;
        if (missing.delete(name)) definitions.set(name, definition);
      }
    }
  }
  return definitions;
}
