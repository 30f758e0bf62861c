import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { createFirstAdmin, isSetupNeeded } from "./first-admin";
import { acceptInvitation, invitePerson } from "./invitations";
import { createPersonalToken, createRuntimeKey, forgetEndedKeys, listKeys, revokeKey, rotateKey } from "./keys";
import { listPeople, readViewer, removePerson, updatePerson } from "./people";
import { changePassword, signIn, signOut } from "./sessions";
import { readSigningKey, rotateSigningKey } from "./signing-key";
import { signInByAssertion } from "./single-sign-on";

export const access: Feature = {
  routes: [
    route("GET /api/v1/setup", async ({ db, singleSignOn }) => ({
      needed: await isSetupNeeded(db),
      single_sign_on: singleSignOn !== undefined,
    })),
    route("POST /api/v1/setup", createFirstAdmin),
    route("POST /api/v1/sessions", signIn),
    route("POST /api/v1/sessions/single-sign-on", signInByAssertion),
    route("DELETE /api/v1/sessions/current", signOut),

    route("GET /api/v1/me", readViewer),
    route("POST /api/v1/me/password", changePassword),
    route("GET /api/v1/me/tokens", (services, { person }) => listKeys(services, person.id)),
    route("POST /api/v1/me/tokens", (services, { person, body }) => createPersonalToken(services, person, body)),
    route("POST /api/v1/me/tokens/{id}/rotation", (services, { person, params, body }) =>
      rotateKey(services, person, params.id, person.id, body.overlap_hours),
    ),
    route("DELETE /api/v1/me/tokens/{id}", (services, { person, params }) =>
      revokeKey(services, person, params.id, person.id),
    ),

    route("GET /api/v1/people", listPeople),
    route("POST /api/v1/people", invitePerson),
    route("PATCH /api/v1/people/{id}", updatePerson),
    route("DELETE /api/v1/people/{id}", removePerson),
    route("POST /api/v1/invitations/accept", acceptInvitation),

    route("GET /api/v1/keys", (services) => listKeys(services, null)),
    route("POST /api/v1/keys", (services, { person, body }) => createRuntimeKey(services, person, body)),
    route("POST /api/v1/keys/{id}/rotation", (services, { person, params, body }) =>
      rotateKey(services, person, params.id, null, body.overlap_hours),
    ),
    route("DELETE /api/v1/keys/{id}", (services, { person, params }) => revokeKey(services, person, params.id, null)),

    route("GET /api/v1/signing-key", readSigningKey),
    route("POST /api/v1/signing-key/rotation", rotateSigningKey),
  ],
  chores: [{ name: "forget ended keys", everySeconds: 3600, run: forgetEndedKeys }],
};
