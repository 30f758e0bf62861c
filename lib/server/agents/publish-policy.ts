import type { Publication } from "@/lib/contracts/agents";
import { canonicalJson } from "@/lib/ledger/canonical";
import { sha256 } from "@/lib/ledger/digest";
import type { Change } from "@/lib/server/platform/change";
import { lock, type Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import { acceptPolicy, type Candidate, readCandidate } from "./accept-policy";
import { liveVersionAt, type Place } from "./drafts";
import { requireEnvironment } from "./environments";
import { presentVersion } from "./read-agents";

interface Release extends Omit<Publication, "source"> {
  candidate: Candidate;
  publisher: { email: string };
  /** Set when the publisher is the second person. */
  proposedBy?: string;
}

export async function publishPolicy(services: Services, publisher: { email: string }, publication: Publication) {
  const candidate = await acceptPolicy(services, publication);
  return services.change((change) => release(services, change, { ...publication, candidate, publisher }));
}

/** The one way by which a policy goes live. */
export async function release(services: Services, { tx, recordAction, announce, enqueue }: Change, details: Release) {
  const { candidate, environment, message, base_version, publisher, proposedBy } = details;
  const { agent } = candidate.policy;
  const place = { environment, agent };
  await lock(tx, `agent ${agent}`);
  const { secondPerson } = await requireEnvironment(tx, environment);
  const live = await liveVersionAt(tx, place);
  if (live?.source === candidate.source) return { ...presentVersion(live), environment, changed: false };
  if (secondPerson && proposedBy === undefined) {
    const remedy = "Propose it (POST /api/v1/proposals, or gatehouse apply --propose) for someone else to publish.";
    throw new Problem("forbidden", `Publishing to ${environment} needs a second person. ${remedy}`);
  }
  requireBase(place, live?.version ?? 0, base_version);

  const published = await versionFor(tx, details, live?.version ?? 0);
  const { version, digest } = published;
  const deployment = { version, publishedBy: publisher.email, publishedAt: new Date() };
  await tx.deployment.upsert({
    where: { environment_agent: place },
    create: { ...place, ...deployment },
    update: deployment,
  });
  await dropDraftOf(services, tx, place, candidate.source);

  const detail = { replaces: live?.version };
  recordAction(publisher, "agent.publish", { ...place, version, digest, user: proposedBy, text: message, detail });
  await enqueue("drills.record", { ...place, version, published_at: deployment.publishedAt });
  announce("agents");
  announce("drafts");
  return { ...presentVersion(published), environment, changed: true };
}

/** A draft with nothing more in it than what has gone live is done with. */
async function dropDraftOf(services: Services, tx: Transaction, place: Place, source: string): Promise<void> {
  const draft = await tx.draft.findUnique({ where: { environment_agent: place } });
  if (!draft) return;
  const pinned = draft.source === source ? draft : await readCandidate(services, draft, {}, tx);
  if ("source" in pinned && pinned.source === source) await tx.draft.deleteMany({ where: place });
}

export function requireBase({ environment, agent }: Place, live: number, base: number | undefined): void {
  if (base === undefined || base === live) return;
  const now = live > 0 ? `Version ${live} of ${agent} is` : `No version of ${agent} is`;
  throw new Problem("conflict", `${now} live in ${environment}, and this was not based on it.`);
}

/** A promoted version keeps its number. Going back makes a new one, so that an environment's numbers only rise. */
async function versionFor(tx: Transaction, { candidate, message, publisher, proposedBy }: Release, live: number) {
  const { policy, source } = candidate;
  const { agent } = policy;
  const promoted = await tx.agentVersion.findFirst({
    where: { agent, source, version: { gt: live } },
    orderBy: { version: "desc" },
  });
  if (promoted) return promoted;
  const { _max: latest } = await tx.agentVersion.aggregate({ where: { agent }, _max: { version: true } });
  const document = canonicalJson(policy.document);
  return tx.agentVersion.create({
    data: {
      agent,
      version: (latest.version ?? 0) + 1,
      source,
      document,
      digest: sha256(document),
      description: policy.document.description?.replaceAll("\0", "").toWellFormed(),
      toolCount: Object.keys(policy.document.tools ?? {}).length,
      author: proposedBy ?? publisher.email,
      message,
    },
  });
}
