import { SESSION_SECONDS } from "@/lib/contracts/session";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { hashPassword, passwordMatches } from "./passwords";
import { hashToken, newToken } from "./tokens";

export const signIn: Handler<"POST /api/v1/sessions"> = async ({ db, audit, change }, { body }) => {
  const user = await db.user.findUnique({ where: { email: body.email } });
  if (!(await passwordMatches(body.password, user?.passwordHash)) || !user) {
    await audit.append([{ type: "admin", action: "session.start", status: "refused", actor: body.email }]);
    throw new Problem("unauthenticated", "The email or the password is wrong.");
  }

  const sid = newToken("session");
  const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
  await change(async ({ tx, recordAction }) => {
    await tx.session.deleteMany({ where: { userId: user.id, expiresAt: { lt: new Date() } } });
    await tx.session.create({ data: { tokenHash: hashToken(sid), userId: user.id, expiresAt } });
    recordAction(user, "session.start");
  });
  return { sid, expires_at: expiresAt.toISOString() };
};

export const signOut: Handler<"DELETE /api/v1/sessions/current"> = ({ change }, { person }) =>
  change(async ({ tx, recordAction, announce }) => {
    if (!person.sessionHash) throw new Problem("unprocessable", "A personal token has no session. Revoke it instead.");
    await tx.session.deleteMany({ where: { tokenHash: person.sessionHash } });
    recordAction(person, "session.end");
    announce("access");
  });

export const changePassword: Handler<"POST /api/v1/me/password"> = async ({ db, change }, { person, body }) => {
  const user = await db.user.findUnique({ where: { id: person.id } });
  if (!(await passwordMatches(body.current_password, user?.passwordHash))) {
    const errors = [{ path: "current_password", message: "is wrong" }];
    throw new Problem("unprocessable", "The current password is wrong.", { errors });
  }

  const passwordHash = await hashPassword(body.password);
  await change(async ({ tx, recordAction, announce }) => {
    await tx.user.update({ where: { id: person.id }, data: { passwordHash } });
    await tx.session.deleteMany({ where: { userId: person.id, tokenHash: { not: person.sessionHash } } });
    recordAction(person, "person.password");
    announce("access");
  });
};
