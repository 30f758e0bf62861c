import { randomUUID } from "node:crypto";
import { createClient } from "@/lib/client";

export const PASSWORD = "a long test password";

/** The people and keys that tests act as, all made through the public API. */
export function actors(url, adminKey) {
  const admin = createClient({ url, key: adminKey });
  return {
    admin,
    anonymous: createClient({ url }),

    /** Takes a policy's text or its document. */
    publish(policy, options = {}) {
      const source = typeof policy === "string" ? policy : JSON.stringify(policy);
      return admin("POST /api/v1/policies", { body: { source, ...options } });
    },

    async runtimeKey(agents, environment = "production") {
      const { id, key } = await admin("POST /api/v1/keys", { body: { name: "test", agents, environment } });
      return { id, key, client: createClient({ url, key }) };
    },

    async person(roles, { groups = [], email = `${roles[0]}-${randomUUID().slice(0, 8)}@example.com` } = {}) {
      const invited = await admin("POST /api/v1/people", { body: { name: `Test ${roles[0]}`, email, roles, groups } });
      const token = new URL(invited.invitation_url).hash.slice(1);
      await admin("POST /api/v1/invitations/accept", { body: { token, password: PASSWORD } });
      const { sid } = await admin("POST /api/v1/sessions", { body: { email, password: PASSWORD } });
      return { id: invited.id, email, password: PASSWORD, sid, client: createClient({ url, key: sid }) };
    },
  };
}

/** The error that a call is refused with. */
export function refusalOf(call) {
  return call.then(
    (answer) => Promise.reject(new Error(`Expected a refusal, but got ${JSON.stringify(answer)}`)),
    (error) => error,
  );
}
