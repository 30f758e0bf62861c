import type { PolicyEdit } from "@/lib/policy/editing/edits";
import { isObject, type JsonObject } from "@/lib/policy/json";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { declarationOf } from "@/lib/policy/tools/declared";
import { editDrafts, readDraft } from "@/lib/server/agents/drafts";
import { policyWork } from "@/lib/server/agents/policy-work";
import type { Services } from "@/lib/server/services";
import { digestOf } from "./definitions";
import { outlinesIn } from "./outlines";
import { pinsOf, toolsIn } from "./pin";

interface Staleness {
  pin: ToolDocument;
  description: boolean;
  /** Its schema, or the kinds and sensitivity that go with it. */
  input: boolean;
}

/** A schema that the catalogue never held is the policy's own, perhaps a narrower one, and so is never outdated. */
async function findOutdated(services: Services, names?: string[]) {
  const { db } = services;
  const where = { name: names && { in: names }, acceptedDigest: { not: null } };
  const rows = await db.catalogueTool.findMany({
    where,
    select: { name: true, formerInputs: true, kindsConfirmed: true },
  });
  const pins = await pinsOf(
    db,
    rows.map(({ name }) => name),
  );
  const copies = rows.flatMap(({ name, formerInputs, kindsConfirmed }) => {
    const pin = pins.get(name);
    if (!pin) return [];
    const inputDigest = digestOf(pin.input);
    const descriptionDigest = pin.description === undefined ? undefined : digestOf(pin.description);
    const kinds = kindsConfirmed ? Object.keys(pin.kinds ?? {}) : [];
    return { name, pin, descriptionDigest, inputDigest, formerInputs, kinds };
  });

  const current = new Map(copies.map((tool) => [tool.name, tool]));
  const outdated = [];
  for (const { name: environment } of await db.environment.findMany({ orderBy: { name: "asc" } })) {
    for (const { agent, draft } of await outlinesIn(services, environment)) {
      const stale = new Map<string, Staleness>();
      for (const [name, held] of draft.tools ?? []) {
        const tool = current.get(name);
        if (!tool) continue;
        const { pin, descriptionDigest, inputDigest, formerInputs, kinds } = tool;
        const description = held.descriptionDigest !== undefined && held.descriptionDigest !== descriptionDigest;
        const isLooser =
          (pin.sensitive && held.sensitive === undefined) || kinds.some((path) => !held.kinds.includes(path));
        const input = held.inputDigest === inputDigest ? isLooser : formerInputs.includes(held.inputDigest ?? "");
        if (description || input) stale.set(name, { pin, description, input });
      }
      if (stale.size > 0) outdated.push({ environment, agent, revision: draft.revision, stale });
    }
  }
  return outdated;
}

function present({ environment, agent, stale }: Awaited<ReturnType<typeof findOutdated>>[number]) {
  return { environment, agent, tools: [...stale.keys()] };
}

export async function listOutdated(services: Services) {
  return (await findOutdated(services)).map(present);
}

export async function updateOutdated(services: Services, editor: { email: string }, names?: string[]) {
  const outdated = await findOutdated(services, names);
  for (const { environment, agent, revision, stale } of outdated) {
    const { source } = await readDraft(services.db, { environment, agent });
    const { value } = await policyWork(services, "parse", source);
    const edits = toolsIn(value).flatMap(([name, entry]) => {
      const staleness = stale.get(name);
      return staleness ? updateOf(name, entry, staleness) : [];
    });
    await editDrafts(services, editor, { environment, drafts: [{ agent, revision, edits }] });
  }
  return outdated.map(present);
}

function updateOf(name: string, entry: JsonObject, { pin, description, input }: Staleness) {
  const put = (key: string, value: unknown) => {
    const path = ["tools", name, key];
    return (value === undefined ? { op: "remove", path } : { op: "set", path, value }) satisfies PolicyEdit;
  };
  const edits = description ? [put("description", pin.description)] : [];
  if (!input) return edits;
  const ownKinds = Object.entries(isObject(entry.kinds) ? entry.kinds : {});
  const kept = ownKinds.filter(([path]) => "types" in declarationOf(pin.input ?? {}, path));
  const kinds = { ...pin.kinds, ...Object.fromEntries(kept) };
  return [
    ...edits,
    put("sensitive", entry.sensitive ?? pin.sensitive),
    put("input", pin.input),
    put("kinds", Object.keys(kinds).length > 0 ? kinds : undefined),
  ];
}
