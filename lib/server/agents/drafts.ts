import type { Received } from "@/lib/contracts";
import type { Draft } from "@/lib/contracts/drafts";
import { sha256 } from "@/lib/ledger/digest";
import type { PolicyEdit } from "@/lib/policy/editing/edits";
import { writePolicy } from "@/lib/policy/editing/write";
import type { Change } from "@/lib/server/platform/change";
import { lock, type Transaction } from "@/lib/server/platform/database";
import type { Draft as DraftRow } from "@/lib/server/platform/generated/client";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { requireStorable } from "./accept-policy";
import { requireEnvironment } from "./environments";
import { attemptWork, refusal } from "./policy-work";

export interface Place {
  environment: string;
  agent: string;
}

export async function liveVersionAt(db: Transaction, { environment, agent }: Place) {
  const where = { environment_agent: { environment, agent } };
  return (await db.deployment.findUnique({ where, include: { live: true } }))?.live;
}

export async function readDraft(db: Transaction, place: Place): Promise<Draft> {
  const { environment, agent } = place;
  const live = await liveVersionAt(db, place);
  const row = await db.draft.findUnique({ where: { environment_agent: { environment, agent } } });
  const version = live?.version ?? 0;
  if (row) return { ...presentDraft(row, version), source: row.source };
  if (!live) await requireEnvironment(db, environment);
  const source = live?.source ?? writePolicy({ agent });
  const untouched = {
    changed: false,
    base_version: version,
    live_version: version,
    updated_by: null,
    updated_at: null,
  };
  return { environment, agent, source, revision: sha256(source), ...untouched };
}

export const listDrafts: Handler<"GET /api/v1/drafts"> = async ({ db }, { query: where }) => {
  const [rows, deployments] = await Promise.all([
    db.draft.findMany({ where, omit: { source: true }, orderBy: [{ agent: "asc" }, { environment: "asc" }] }),
    db.deployment.findMany({ where }),
  ]);
  const live = new Map(deployments.map(({ environment, agent, version }) => [`${environment} ${agent}`, version]));
  return wholeList(rows.map((row) => presentDraft(row, live.get(`${row.environment} ${row.agent}`) ?? 0)));
};

export const saveDraft: Handler<"PUT /api/v1/drafts/{environment}/{agent}"> = (services, { person, params, body }) =>
  services.change(async (change) => {
    const draft = await takeDraft(change.tx, params, body.revision);
    if (body.revision === undefined && (draft.changed || draft.live_version > 0)) {
      throw new Problem("conflict", `There is already an agent named ${draft.agent} in ${draft.environment}.`);
    }
    return store(change, person, { ...draft, base_version: body.base_version ?? draft.base_version }, body.source);
  });

export const discardDraft: Handler<"DELETE /api/v1/drafts/{environment}/{agent}"> = (services, request) =>
  services.change(async ({ tx, recordAction, announce }) => {
    const { person, params, query } = request;
    const { changed } = await takeDraft(tx, params, query.revision);
    await tx.draft.deleteMany({ where: params });
    if (changed) recordAction(person, "draft.discard", params);
    announce("drafts");
    return readDraft(tx, params);
  });

export async function editDrafts(
  services: Services,
  editor: { email: string },
  { environment, drafts }: Received<"POST /api/v1/drafts/edits", "body">,
) {
  // The slow part comes before the transaction, and in one order, so that two bulk edits can't deadlock.
  const planned: ((typeof drafts)[number] & { from: string; text: string })[] = [];
  for (const wanted of drafts.toSorted((a, b) => (a.agent < b.agent ? -1 : Number(a.agent > b.agent)))) {
    const draft = await readDraft(services.db, { environment, agent: wanted.agent });
    requireRevision(draft, wanted.revision);
    planned.push({ ...wanted, from: draft.revision, text: await editedText(services, draft, wanted.edits) });
  }
  return services.change(async (change) => {
    const saved = [];
    for (const { agent, revision, edits, from, text } of planned) {
      const draft = await takeDraft(change.tx, { environment, agent }, revision);
      const edited = draft.revision === from ? text : await editedText(services, draft, edits);
      const { source: _, ...summary } = await store(change, editor, draft, edited);
      saved.push(summary);
    }
    return wholeList(saved);
  });
}

/** Stores a text that was worked out from `read`, unless the draft has changed meanwhile. */
export function replaceDraft(services: Services, editor: { email: string }, read: Draft, source: string) {
  return services.change(async (change) =>
    store(change, editor, await takeDraft(change.tx, read, read.revision), source),
  );
}

async function editedText(services: Services, { agent, source }: Draft, edits: readonly PolicyEdit[]): Promise<string> {
  const outcome = await attemptWork(services, "applyEdits", source, edits);
  if ("result" in outcome) return outcome.result;
  throw refusal("invalid_policy", `The draft of ${agent} can't be edited, so nothing was changed`, outcome.problems);
}

/** Holds the draft until the transaction ends, provided that it is the text which the caller has seen. */
async function takeDraft(tx: Transaction, place: Place, revision: string | undefined): Promise<Draft> {
  await lock(tx, `agent ${place.agent}`);
  const draft = await readDraft(tx, place);
  requireRevision(draft, revision);
  return draft;
}

function requireRevision(draft: Draft, revision: string | undefined): void {
  if (revision === undefined || revision === draft.revision) return;
  const who = draft.updated_by ?? "Someone";
  throw new Problem("conflict", `${who} changed ${draft.agent} after you last read it, so nothing was saved.`);
}

async function store({ tx, announce }: Change, editor: { email: string }, draft: Draft, source: string) {
  requireStorable(source);
  const { environment, agent } = draft;
  const place = { environment, agent };
  const row = {
    source,
    revision: sha256(source),
    baseVersion: draft.base_version,
    updatedBy: editor.email,
    updatedAt: new Date(),
  };
  if ((await liveVersionAt(tx, place))?.source === source) await tx.draft.deleteMany({ where: place });
  else await tx.draft.upsert({ where: { environment_agent: place }, create: { ...place, ...row }, update: row });
  announce("drafts");
  return readDraft(tx, place);
}

function presentDraft(row: Omit<DraftRow, "source">, liveVersion: number): Omit<Draft, "source"> {
  return {
    environment: row.environment,
    agent: row.agent,
    revision: row.revision,
    changed: true,
    base_version: row.baseVersion,
    live_version: liveVersion,
    updated_by: row.updatedBy,
    updated_at: row.updatedAt.toISOString(),
  };
}
