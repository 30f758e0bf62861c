import type { ToolDefinition } from "@/lib/contracts/catalogue";
import { quote } from "@/lib/policy/refusal";
import { declarationOf } from "@/lib/policy/tools/declared";
import { lock, type Transaction } from "@/lib/server/platform/database";
import type { CatalogueTool } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { takingTurns } from "@/lib/server/platform/turns";
import {
  CATALOGUE_LOCK,
  definitionIn,
  digestOf,
  kindsSuggestedFor,
  namesText,
  saveTools,
  summaryOf,
} from "./definitions";

const NOTHING_WAITING = { pending: null, pendingDigest: null, pendingBy: null, pendingKey: null, pendingAt: null };
const REMEMBERED_DIGESTS = 50;

export const reviewTools: Handler<"POST /api/v1/catalogue/reviews"> = (services, { person, body }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    const seen = new Map(body.tools.map(({ name, digest }) => [name, digest]));
    const reviewed = [];
    const pause = takingTurns();
    for (const row of await takeTools(tx, [...seen.keys()])) {
      const { name, pendingDigest } = row;
      const pending = definitionIn(row.pending);
      if (!pending || !pendingDigest || pendingDigest !== seen.get(name)) {
        throw new Problem("conflict", `${name} changed or was reviewed after you read it, so nothing was saved.`);
      }
      const verdict =
        body.decision === "accept"
          ? { ...acceptance(row, pending), acceptedBy: person.email }
          : { rejected: [...row.rejected, pendingDigest].slice(-REMEMBERED_DIGESTS) };
      reviewed.push({ ...row, ...verdict, ...NOTHING_WAITING });
      await pause();
    }
    await saveTools(tx, reviewed);
    recordAction(person, `catalogue.${body.decision}`, { text: namesText([...seen.keys()]) });
    announce("catalogue");
  });

function acceptance(row: CatalogueTool, pending: ToolDefinition) {
  const accepted = { accepted: row.pending, acceptedDigest: row.pendingDigest, summary: summaryOf(pending) };
  const before = definitionIn(row.accepted);
  if (!before)
    return row.kindsConfirmed ? accepted : { ...accepted, kinds: JSON.stringify(kindsSuggestedFor(row.name, pending)) };
  // What a person settled for the old arguments stands; only new ones get suggestions.
  const kept = Object.entries(JSON.parse(row.kinds)).filter(([path]) => holdsText(pending, path));
  const added = Object.entries(kindsSuggestedFor(row.name, pending)).filter(([path]) => !holdsText(before, path));
  return {
    ...accepted,
    kinds: JSON.stringify(Object.fromEntries([...kept, ...added])),
    kindsConfirmed: row.kindsConfirmed && added.length === 0,
    sensitive: row.sensitive || (before.read_only && !pending.read_only),
    formerInputs: [...row.formerInputs, digestOf(before.input)].slice(-REMEMBERED_DIGESTS),
  };
}

export const describeTools: Handler<"PATCH /api/v1/catalogue/tools"> = (services, { person, body }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    const { names, kinds, ...labels } = body;
    for (const row of await takeTools(tx, names)) {
      const definition = definitionIn(row.accepted ?? row.pending);
      const stray = Object.keys(kinds ?? {}).find((path) => !definition || !holdsText(definition, path));
      if (stray) throw new Problem("unprocessable", `${row.name} has no text argument ${quote(stray)}.`);
    }
    const confirmed = kinds && { kinds: JSON.stringify(kinds), kindsConfirmed: true };
    await tx.catalogueTool.updateMany({ where: { name: { in: names } }, data: { ...labels, ...confirmed } });
    recordAction(person, "catalogue.update", { text: `${namesText(names)}: ${JSON.stringify({ ...labels, kinds })}` });
    announce("catalogue");
  });

export const removeTools: Handler<"POST /api/v1/catalogue/removals"> = (services, { person, body: { names } }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    await takeTools(tx, names);
    await tx.catalogueTool.deleteMany({ where: { name: { in: names } } });
    recordAction(person, "catalogue.remove", { text: namesText(names) });
    announce("catalogue");
  });

async function takeTools(tx: Transaction, names: string[]): Promise<CatalogueTool[]> {
  await lock(tx, CATALOGUE_LOCK);
  const rows = await tx.catalogueTool.findMany({ where: { name: { in: names } } });
  const byName = new Map(rows.map((row) => [row.name, row]));
  return names.map((name) => found(byName.get(name), `tool named ${name} in the catalogue`));
}

function holdsText({ input }: ToolDefinition, path: string): boolean {
  const declared = declarationOf(input, path);
  return "types" in declared && (declared.types.size === 0 || declared.types.has("string"));
}
