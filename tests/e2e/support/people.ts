import { createClient } from "@/lib/client";
import { ROLE_DETAILS } from "@/lib/contracts/roles";
import { PASSWORD } from "@/tests/support/actors";

export const ADMIN_EMAIL = "admin@example.com";

const tokenOf = (link) => new URL(link).hash.slice(1);

/** An API client that acts as this person. */
export async function clientFor(server, email) {
  const { sid } = await createClient({ url: server.url })("POST /api/v1/sessions", {
    body: { email, password: PASSWORD },
  });
  return createClient({ url: server.url, key: sid });
}

/** The first admin's client. It uses the set-up link, unless a test already has. */
export async function adminClient(server) {
  const visitor = createClient({ url: server.url });
  if ((await visitor("GET /api/v1/setup")).needed) {
    const body = { token: tokenOf(server.setupLink), name: "Admin", email: ADMIN_EMAIL, password: PASSWORD };
    await visitor("POST /api/v1/setup", { body });
  }
  return clientFor(server, ADMIN_EMAIL);
}

/** Finds the person with this address, or invites them and accepts. */
export async function ensurePerson(
  server,
  admin,
  { role, email = `${role}@example.com`, name = ROLE_DETAILS[role].label, groups = [] },
) {
  const known = (await admin("GET /api/v1/people")).items.find((person) => person.email === email);
  if (known) return known;
  const { invitation_url } = await admin("POST /api/v1/people", { body: { name, email, roles: [role], groups } });
  const body = { token: tokenOf(invitation_url), password: PASSWORD };
  return createClient({ url: server.url })("POST /api/v1/invitations/accept", { body });
}

/** Signs a browser context in through next-auth, without the form. */
export async function signInContext(context, email) {
  const { csrfToken } = await (await context.request.get("/api/auth/csrf")).json();
  const form = { csrfToken, email, password: PASSWORD, json: "true" };
  await context.request.post("/api/auth/callback/credentials", { form, failOnStatusCode: true });
}
