import * as z from "zod";
import { agentName, DEFAULT_ENVIRONMENT, environmentName, idParams, listOf, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";
import { ROLES } from "./roles";
import { MIN_PASSWORD_LENGTH } from "./session";

const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email({ pattern: z.regexes.html5Email }));
const name = typedText(100).min(1, "must not be blank");
const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(200);
const roles = z.array(z.enum(ROLES)).min(1, "must hold at least one role").max(ROLES.length);
const groups = z.array(name).max(100).describe("Approver groups that policies can name.");
const token = z.string().min(1).max(200);
const expiresInDays = z.int().min(1).max(3650).optional().describe("Never, when absent.");

export const person = z.object({
  id: z.uuid(),
  email: z.string(),
  name: z.string(),
  roles: z.array(z.enum(ROLES)),
  groups: z.array(z.string()),
  status: z.enum(["active", "invited", "token_only"]),
  has_password: z.boolean(),
  managed: z.boolean().describe("Whether their roles and groups follow the identity provider."),
  created_at: timestamp,
});
export type Person = z.infer<typeof person>;

export const viewer = person.extend({ public_url: z.string() });
export type Viewer = z.infer<typeof viewer>;

export const keySummary = z.object({
  id: z.uuid(),
  name: z.string(),
  hint: z.string().describe("A few characters, to tell keys apart."),
  roles: z.array(z.enum(ROLES)).describe("The most that a personal token may do."),
  agents: z.array(z.string()),
  environment: z.string().nullable(),
  created_at: timestamp,
  expires_at: timestamp.nullable(),
  revoked_at: timestamp.nullable(),
  last_used_at: timestamp.nullable(),
});
export type KeySummary = z.infer<typeof keySummary>;

const newKey = z.object({ id: z.uuid(), key: z.string().describe("Shown only this once.") });

const session = z.object({ sid: z.string().describe("Also works as a bearer token."), expires_at: timestamp });

const signingKey = z.object({ root_fingerprint: z.string(), created_at: timestamp });

const rotation = {
  params: idParams,
  body: z.strictObject({
    overlap_hours: z.number().min(0).max(720).default(24).describe("How long the old one goes on working."),
  }),
  response: newKey,
  status: 201,
} as const;

export const accessEndpoints = {
  "GET /api/v1/setup": {
    summary: "Whether the first admin is still to be created, and how people can sign in",
    access: "public",
    response: z.object({ needed: z.boolean(), single_sign_on: z.boolean() }),
  },
  "POST /api/v1/setup": {
    summary: "Create the first admin, with the token of the link that the server printed",
    access: "public",
    body: z.strictObject({ token, name, email, password: newPassword }),
    response: person,
    status: 201,
  },
  "POST /api/v1/sessions": {
    summary: "Sign in",
    access: "public",
    body: z.strictObject({ email, password: z.string().max(200) }),
    response: session,
    status: 201,
  },
  "POST /api/v1/sessions/single-sign-on": {
    summary: "Sign in someone whom the identity provider vouched for",
    description: "The console calls this after the OpenID Connect flow, with an assertion that only it can seal.",
    access: "public",
    body: z.strictObject({ assertion: z.string().max(500_000) }),
    response: session,
    status: 201,
  },
  "DELETE /api/v1/sessions/current": { summary: "Sign out", access: "person" },
  "GET /api/v1/me": { summary: "Who is asking", access: "person", response: viewer },
  "POST /api/v1/me/password": {
    summary: "Change your password, which signs you out everywhere else",
    access: "person",
    body: z.strictObject({ current_password: z.string().max(200), password: newPassword }),
  },
  "GET /api/v1/me/tokens": { summary: "List your personal tokens", access: "person", response: listOf(keySummary) },
  "POST /api/v1/me/tokens": {
    summary: "Create a personal token, for the CLI and scripts",
    access: "person",
    body: z.strictObject({
      name,
      roles: roles.optional().describe("Narrows it to these roles. It never does more than you may."),
      expires_in_days: expiresInDays,
    }),
    response: newKey,
    status: 201,
  },
  "POST /api/v1/me/tokens/{id}/rotation": { summary: "Replace a personal token", access: "person", ...rotation },
  "DELETE /api/v1/me/tokens/{id}": { summary: "Revoke a personal token", access: "person", params: idParams },

  "GET /api/v1/people": { summary: "List people", access: "people.manage", response: listOf(person) },
  "POST /api/v1/people": {
    summary: "Invite a person, or renew their invitation",
    access: "people.manage",
    body: z.strictObject({ name, email, roles, groups: groups.default([]) }),
    response: person.extend({ invitation_url: z.string().describe("Works once, for 7 days.") }),
    status: 201,
  },
  "PATCH /api/v1/people/{id}": {
    summary: "Change a person's roles or groups",
    access: "people.manage",
    params: idParams,
    body: z.strictObject({ roles: roles.optional(), groups: groups.optional() }),
    response: person,
  },
  "DELETE /api/v1/people/{id}": { summary: "Remove a person", access: "people.manage", params: idParams },
  "POST /api/v1/invitations/accept": {
    summary: "Accept an invitation by choosing a password",
    access: "public",
    body: z.strictObject({ token, password: newPassword }),
    response: person,
  },

  "GET /api/v1/keys": { summary: "List runtime keys", access: "keys.manage", response: listOf(keySummary) },
  "POST /api/v1/keys": {
    summary: "Create a runtime's key",
    access: "keys.manage",
    body: z.strictObject({
      name,
      agents: z.array(agentName).min(1, "must name at least one agent").max(1000),
      environment: environmentName.default(DEFAULT_ENVIRONMENT),
      expires_in_days: expiresInDays,
    }),
    response: newKey,
    status: 201,
  },
  "POST /api/v1/keys/{id}/rotation": { summary: "Replace a runtime's key", access: "keys.manage", ...rotation },
  "DELETE /api/v1/keys/{id}": { summary: "Revoke a runtime's key", access: "keys.manage", params: idParams },

  "GET /api/v1/signing-key": {
    summary: "Read the root key's fingerprint and the signing key's age",
    access: "person",
    response: signingKey,
  },
  "POST /api/v1/signing-key/rotation": {
    summary: "Replace the signing key",
    description:
      "Runtimes need no change, and refuse what the old key signs from now on. Checkpoints and exports are signed by the root key, and are not affected.",
    access: "keys.manage",
    response: signingKey,
  },
} satisfies Endpoints;
