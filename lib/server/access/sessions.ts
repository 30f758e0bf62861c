import { SESSION_SECONDS } from "@/lib/contracts/session";
import type { Change } from "@/lib/server/platform/change";
import type { User } from "@/lib/server/platform/generated/client";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { userWithPassword } from "./check-password";
import { hashPassword } from "./passwords";
import { hashToken, newToken } from "./tokens";

export const signIn: Handler<"POST /api/v1/sessions"> = async (services, { body, http }) => {
  const user = await userWithPassword(services, http.incoming, body.email, body.password);
  const session = user && (await services.change((change) => startIfUnchanged(change, user)));
  if (session) return session;
  await services.audit.append([{ type: "admin", action: "session.start", status: "refused", actor: body.email }]);
  throw new Problem("unauthenticated", "The email or the password is wrong.");
};

/** A password that was changed while it was being checked must not start a session that the change would have ended. */
async function startIfUnchanged(change: Change, user: User) {
  const { id, passwordHash } = user;
  const { count } = await change.tx.user.updateMany({ where: { id, passwordHash }, data: { passwordHash } });
  return count > 0 ? startSession(change, user, SESSION_SECONDS) : undefined;
}

export async function startSession({ tx, recordAction }: Change, user: User, seconds: number) {
  const sid = newToken("session");
  const expiresAt = new Date(Date.now() + seconds * 1000);
  await tx.session.deleteMany({ where: { userId: user.id, expiresAt: { lt: new Date() } } });
  await tx.session.create({ data: { tokenHash: hashToken(sid), userId: user.id, expiresAt } });
  recordAction(user, "session.start");
  return { sid, expires_at: expiresAt.toISOString() };
}

export const signOut: Handler<"DELETE /api/v1/sessions/current"> = ({ change }, { person }) =>
  change(async ({ tx, recordAction, announce }) => {
    if (!person.sessionHash) throw new Problem("unprocessable", "A personal token has no session. Revoke it instead.");
    await tx.session.deleteMany({ where: { tokenHash: person.sessionHash } });
    recordAction(person, "session.end");
    announce("access");
  });

export const changePassword: Handler<"POST /api/v1/me/password"> = async (services, { person, body, http }) => {
  if (!(await userWithPassword(services, http.incoming, person.email, body.current_password))) {
    const errors = [{ path: "current_password", message: "is wrong" }];
    throw new Problem("unprocessable", "The current password is wrong.", { errors });
  }

  const passwordHash = await hashPassword(body.password);
  await services.change(async ({ tx, recordAction, announce }) => {
    await tx.user.update({ where: { id: person.id }, data: { passwordHash } });
    await tx.session.deleteMany({ where: { userId: person.id, tokenHash: { not: person.sessionHash } } });
    recordAction(person, "person.password");
    announce("access");
  });
};
