import type { IncomingMessage } from "node:http";
import type { Access } from "@/lib/contracts/endpoint";
import { can, ROLE_DETAILS, rolesWith } from "@/lib/contracts/roles";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import { clientOf } from "./client-address";
import type { PersonPrincipal, RuntimePrincipal } from "./principal";
import { limitRate } from "./throttle";

/** Lets in only whom a route declares. People and runtimes share no route. */
export async function admit(
  services: Services,
  access: Access,
  request: IncomingMessage,
): Promise<{ key?: RuntimePrincipal; person?: PersonPrincipal }> {
  if (access === "public") {
    if (request.method === "POST") await limitRate(services, "stranger", clientOf(request, services.trustedProxies));
    return {};
  }
  const principal = await services.authenticate(request);
  await limitRate(services, principal.kind, principal.id);

  if (access === "runtime") {
    if (principal.kind === "runtime") return { key: principal };
    throw new Problem("forbidden", "This route takes a runtime's key, not a person's token. Create one under Keys.");
  }
  if (principal.kind === "runtime") {
    throw new Problem("forbidden", "A runtime's key can't do this. It takes a person's token.");
  }
  if (access !== "person" && !can(principal.roles, access)) {
    const roles = rolesWith(access).map((role) => ROLE_DETAILS[role].label);
    throw new Problem("forbidden", `This takes one of these roles: ${roles.join(", ")}.`);
  }
  return { person: principal };
}

export function requireAgent(key: RuntimePrincipal, agent: string): void {
  if (!key.agents.has(agent)) throw new Problem("forbidden", `The key "${key.name}" can't act for the agent ${agent}.`);
}
