import type { Received } from "@/lib/contracts";
import { canonicalJson } from "@/lib/ledger/canonical";
import { sha256 } from "@/lib/ledger/digest";
import { lock } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import { acceptPolicy } from "./accept-policy";
import { requireEnvironment } from "./environments";
import { presentVersion } from "./read-agents";

export async function publishPolicy(
  services: Services,
  author: { email: string },
  { source, environment, message, base_version }: Received<"POST /api/v1/policies", "body">,
) {
  const policy = acceptPolicy(source);
  const { agent } = policy;
  const document = canonicalJson(policy.document);

  return services.change(async ({ tx, recordAction, announce }) => {
    await requireEnvironment(tx, environment);
    await lock(tx, `agent ${agent}`);
    const place = { environment_agent: { environment, agent } };
    const current = await tx.deployment.findUnique({ where: place, include: { live: true } });
    if (current?.live.source === source) return { ...presentVersion(current.live), environment, changed: false };
    if (base_version !== undefined && base_version !== (current?.version ?? 0)) {
      const live = current ? `${current.publishedBy} published version ${current.version}` : "No version is live";
      throw new Problem("conflict", `${live} of ${agent} in ${environment}, and this was not based on it.`);
    }

    const latest = await tx.agentVersion.findFirst({ where: { agent }, orderBy: { version: "desc" } });
    const published =
      latest?.source === source
        ? latest
        : await tx.agentVersion.create({
            data: {
              agent,
              version: (latest?.version ?? 0) + 1,
              source,
              document,
              digest: sha256(document),
              description: policy.document.description?.replaceAll("\0", ""),
              toolCount: Object.keys(policy.document.tools ?? {}).length,
              author: author.email,
              message,
            },
          });
    const { version, digest } = published;
    const deployment = { version, publishedBy: author.email, publishedAt: new Date() };
    await tx.deployment.upsert({ where: place, create: { environment, agent, ...deployment }, update: deployment });

    await tx.draft.deleteMany({ where: { environment, agent, source } });

    recordAction(author, "agent.publish", { agent, environment, version, digest, text: message });
    announce("agents");
    announce("drafts");
    return { ...presentVersion(published), environment, changed: true };
  });
}
