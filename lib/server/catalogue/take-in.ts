import { type Intake, CATALOGUE_LIMITS as LIMITS, type ToolDefinition } from "@/lib/contracts/catalogue";
import { JsonGauge } from "@/lib/policy/json";
import { count, quote } from "@/lib/policy/refusal";
import { toolName } from "@/lib/policy/schema/common";
import { attemptWork, workNow } from "@/lib/server/agents/policy-work";
import { lock, type Transaction } from "@/lib/server/platform/database";
import type { CatalogueTool } from "@/lib/server/platform/generated/client";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import { CATALOGUE_LOCK, digestOf, namesText, saveTools, summaryOf, WITHOUT_DEFINITIONS } from "./definitions";

/** A person's email, or the name and id of a runtime's key. */
interface Sender {
  name: string;
  keyId?: string;
}

const gauge = new JsonGauge(LIMITS.charactersPerTool, LIMITS.depthPerTool, LIMITS.charactersPerTool);

/** Queues what is new or differs for review. Nothing that is accepted changes here. */
export async function takeIn(services: Services, sender: Sender, server: string | undefined, list: unknown) {
  const { definitions, notes } = await definitionsIn(services, list, server);
  const { keyId = null } = sender;

  return services.change(async ({ tx, recordAction, announce }): Promise<Intake> => {
    await lock(tx, CATALOGUE_LOCK);
    const where = { name: { in: [...definitions.keys()] } };
    const rows = await tx.catalogueTool.findMany({ where, omit: WITHOUT_DEFINITIONS });
    const known = new Map(rows.map((row) => [row.name, row]));
    const intake: Intake = { new: [], changed: [], unchanged: 0, notes };
    const fresh = [];
    const changes = new Map<string, Partial<CatalogueTool>>();

    for (const [name, definition] of definitions) {
      const row = known.get(name);
      const digest = digestOf(definition);
      const isKnown = digest === row?.acceptedDigest || digest === row?.pendingDigest;
      // A report neither reopens what a person turned down nor replaces what a person imported.
      const isOverruled = keyId && row && (row.rejected.includes(digest) || (row.pendingDigest && !row.pendingKey));
      if (isKnown || isOverruled) {
        intake.unchanged++;
        continue;
      }
      const waiting = {
        pending: JSON.stringify(definition),
        pendingDigest: digest,
        pendingBy: sender.name,
        pendingKey: keyId,
        pendingAt: new Date(),
      };
      intake[row?.acceptedDigest ? "changed" : "new"].push(name);
      if (!row) fresh.push({ name, group: server, ...waiting, ...firstImpression(definition) });
      else {
        const impression = !row.acceptedDigest && firstImpression(definition, row.sensitive);
        changes.set(name, { ...waiting, ...impression });
      }
    }

    const queued = [...intake.new, ...intake.changed];
    if (queued.length === 0) return intake;
    const changed = await tx.catalogueTool.findMany({ where: { name: { in: [...changes.keys()] } } });
    await saveTools(tx, [...fresh, ...changed.map((row) => ({ ...row, ...changes.get(row.name) }))]);
    await requireRoom(tx, keyId);
    recordAction({ email: sender.name }, keyId ? "catalogue.report" : "catalogue.import", { text: namesText(queued) });
    announce("catalogue");
    return intake;
  });
}

function firstImpression(definition: ToolDefinition, wasSensitive = false) {
  return {
    summary: summaryOf(definition),
    // Kinds are suggested once a person reads or accepts it, so that no report makes the server walk its schemas.
    kinds: "{}",
    kindsConfirmed: false,
    sensitive: wasSensitive || !definition.read_only,
  };
}

async function definitionsIn(services: Services, list: unknown, server: string | undefined) {
  // A runtime's report is parsed already, and must not wait behind someone's policy.
  const outcome =
    typeof list === "string" ? await attemptWork(services, "readToolList", list) : workNow("readToolList", list);
  if ("problems" in outcome) throw new Problem("unprocessable", String(outcome.problems[0]?.message));
  const { tools, notes: listNotes } = outcome.result;
  if (tools.length > LIMITS.toolsPerList) {
    throw new Problem("unprocessable", `A list may hold ${count(LIMITS.toolsPerList)} tools. Split this one.`);
  }
  const notes = listNotes.map(({ message }) => message);
  const definitions = new Map<string, ToolDefinition>();
  for (const { name: ownName, description, input, output, readOnly } of tools) {
    const name = server ? `${server}/${ownName}` : ownName;
    const definition = { description, input, output, read_only: readOnly };
    const isNamed = toolName.safeParse(name).success && name !== "__proto__";
    const fault = isNamed ? gauge.faultOf(definition) : "a name that no policy can list";
    if (fault) notes.push(`${quote(name)} was left out: it has ${fault}.`);
    else definitions.set(name, definition);
  }
  return { definitions, notes };
}

async function requireRoom(tx: Transaction, pendingKey: string | null): Promise<void> {
  if (pendingKey && (await tx.catalogueTool.count({ where: { pendingKey } })) > LIMITS.waitingPerKey) {
    const most = count(LIMITS.waitingPerKey);
    throw new Problem("unprocessable", `One key may have ${most} tools waiting for review, so none were added.`);
  }
  if ((await tx.catalogueTool.count()) > LIMITS.tools) {
    throw new Problem("unprocessable", `The catalogue holds ${count(LIMITS.tools)} tools at most, so none were added.`);
  }
}
