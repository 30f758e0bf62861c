import type { BreakerSettings } from "@/lib/policy/schema/breaker";
import type { Subject } from "@/lib/server/monitoring/rollups/roll-up";
import type { Services } from "@/lib/server/services";

/** An agent's live settings. Undefined when it has no policy, or its breaker is off. */
export async function breakerOf({ policies }: Services, subject: Subject): Promise<BreakerSettings | undefined> {
  const document = (await policies.in(subject.environment)).agents.get(subject.agent)?.policy.document;
  return !document || document.breaker === "off" ? undefined : (document.breaker ?? {});
}
