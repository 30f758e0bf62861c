import type { PersonPrincipal } from "@/lib/server/access/principal";
import { groupsFor, whyCannotAnswer } from "@/lib/server/approvals/requirements";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import type { TaskKey } from "./task-events";

export type TenantTask = TaskKey & { tenant: string | undefined };

/** Whoever may answer the agent's medium-risk calls for that tenant may review its work. */
export async function reviewerGroups({ policies }: Services, { environment, agent, tenant }: TenantTask) {
  const live = (await policies.in(environment)).agents.get(agent);
  return groupsFor(live?.policy.document.approvals ?? {}, tenant);
}

export async function whyCannotReview(services: Services, person: PersonPrincipal, task: TenantTask) {
  return whyCannotAnswer(person, { ...(await reviewerGroups(services, task)), escalatedTo: [] });
}

export async function requireReviewer(services: Services, person: PersonPrincipal, task: TenantTask): Promise<void> {
  const why = await whyCannotReview(services, person, task);
  if (why) throw new Problem("forbidden", why);
}
