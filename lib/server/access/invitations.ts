import { lock, type Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { forgetWrongPasswords } from "./check-password";
import { hashPassword } from "./passwords";
import { presentPerson, WITH_INVITATIONS } from "./present-person";
import { daysFromNow, hashToken, newToken } from "./tokens";

const VALID_DAYS = 7;

export async function issueInvitation(db: Transaction, userId: string | null): Promise<string> {
  const token = newToken("invitation");
  await db.invitation.create({ data: { tokenHash: hashToken(token), userId, expiresAt: daysFromNow(VALID_DAYS) } });
  return token;
}

export const invitePerson: Handler<"POST /api/v1/people"> = ({ change, publicUrl }, { person, body }) =>
  change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "people");
    const known = await tx.user.findUnique({ where: { email: body.email }, include: WITH_INVITATIONS });
    if (known && presentPerson(known).status !== "invited") {
      throw new Problem("conflict", `${body.email} has an account already.`);
    }

    const user = await tx.user.upsert({ where: { email: body.email }, create: body, update: body });
    await tx.invitation.deleteMany({ where: { userId: user.id } });
    await tx.removedIdentity.deleteMany({ where: { email: user.email } });
    const token = await issueInvitation(tx, user.id);
    recordAction(person, "person.invite", { user: user.email, detail: { roles: body.roles, groups: body.groups } });
    announce("access");
    return {
      ...presentPerson({ ...user, _count: { invitations: 1 } }),
      invitation_url: `${publicUrl}/invite#${token}`,
    };
  });

export const acceptInvitation: Handler<"POST /api/v1/invitations/accept"> = ({ change }, { body }) =>
  change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "people");
    const invitation = await tx.invitation.findUnique({ where: { tokenHash: hashToken(body.token) } });
    if (!invitation?.userId || invitation.expiresAt <= new Date()) {
      throw new Problem("forbidden", "This invitation was used or has expired. Ask an admin for a new one.");
    }

    const user = await tx.user.update({
      where: { id: invitation.userId },
      data: {
        passwordHash: await hashPassword(body.password),
        invitations: { deleteMany: {} },
        sessions: { deleteMany: {} },
      },
      include: WITH_INVITATIONS,
    });
    await forgetWrongPasswords(tx, user.email);
    recordAction(user, "person.join");
    announce("access");
    return presentPerson(user);
  });
