import { lock, type Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { issueInvitation } from "./invitations";
import { ADMINS_WHO_SIGN_IN } from "./last-admin";
import { hashPassword } from "./passwords";
import { presentPerson, WITH_INVITATIONS } from "./present-person";
import { hashToken } from "./tokens";

const UNATTENDED_ADMIN = { email: "admin@localhost", name: "Administrator" };

export async function isSetupNeeded(db: Transaction): Promise<boolean> {
  return (await db.user.count({ where: ADMINS_WHO_SIGN_IN })) === 0;
}

export async function issueSetupLink({ db, publicUrl }: Services): Promise<string | undefined> {
  return (await isSetupNeeded(db)) ? `${publicUrl}/setup#${await issueInvitation(db, null)}` : undefined;
}

export const createFirstAdmin: Handler<"POST /api/v1/setup"> = async ({ change }, { body }) =>
  change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "people");
    if (!(await isSetupNeeded(tx))) throw new Problem("conflict", "The first admin exists already. Sign in instead.");
    const link = { tokenHash: hashToken(body.token), userId: null, expiresAt: { gt: new Date() } };
    if ((await tx.invitation.count({ where: link })) === 0) {
      throw new Problem("forbidden", "This link is not valid. Start the server again, and it prints a new one.");
    }

    await tx.invitation.deleteMany({ where: { userId: null } });
    const account = { name: body.name, passwordHash: await hashPassword(body.password), roles: ["admin"] };
    const user = await tx.user.upsert({
      where: { email: body.email },
      create: { email: body.email, ...account },
      update: account,
      include: WITH_INVITATIONS,
    });
    recordAction(user, "person.setup");
    announce("access");
    return presentPerson(user);
  });

/** On an empty database, `GATEHOUSE_ADMIN_KEY` becomes an admin's personal token. */
export async function adoptAdminKey({ adminKey, change }: Services): Promise<void> {
  if (!adminKey) return;
  await change(async ({ tx, recordAction }) => {
    await lock(tx, "people");
    if ((await tx.user.count()) > 0) return;
    const token = { name: "GATEHOUSE_ADMIN_KEY", tokenHash: hashToken(adminKey), hint: "", roles: ["admin"] };
    await tx.user.create({ data: { ...UNATTENDED_ADMIN, roles: ["admin"], tokens: { create: token } } });
    recordAction(UNATTENDED_ADMIN, "person.setup");
  });
}
