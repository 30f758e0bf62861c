import { lock, type Transaction } from "@/lib/server/platform/database";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { requireAnotherAdmin } from "./last-admin";
import { presentPerson, WITH_INVITATIONS } from "./present-person";

export const readViewer: Handler<"GET /api/v1/me"> = async ({ db, publicUrl }, { person }) => {
  const user = await db.user.findUnique({ where: { id: person.id }, include: WITH_INVITATIONS });
  return { ...presentPerson(found(user, "such person")), roles: person.roles, public_url: publicUrl };
};

export const listPeople: Handler<"GET /api/v1/people"> = async ({ db }) => {
  const users = await db.user.findMany({ orderBy: { email: "asc" }, include: WITH_INVITATIONS });
  return wholeList(users.map(presentPerson));
};

export const updatePerson: Handler<"PATCH /api/v1/people/{id}"> = ({ change }, { person, params, body }) =>
  change(async ({ tx, recordAction, announce }) => {
    if (!body.roles && !body.groups) throw new Problem("invalid_request", "Give the roles, the groups or both.");
    const before = await lockPerson(tx, params.id);
    if (body.roles && !body.roles.includes("admin")) await requireAnotherAdmin(tx, before);
    const user = await tx.user.update({ where: params, data: { ...body, managed: false }, include: WITH_INVITATIONS });
    const detail = { ...body, before: { roles: before.roles, groups: before.groups } };
    recordAction(person, "person.update", { user: user.email, detail });
    announce("access");
    return presentPerson(user);
  });

export const removePerson: Handler<"DELETE /api/v1/people/{id}"> = ({ change }, { person, params }) =>
  change(async ({ tx, recordAction, announce }) => {
    const user = await lockPerson(tx, params.id);
    await requireAnotherAdmin(tx, user);
    await tx.user.delete({ where: params });
    if (user.identity) await tx.removedIdentity.create({ data: { identity: user.identity, email: user.email } });
    recordAction(person, "person.remove", { user: user.email });
    announce("access");
  });

async function lockPerson(tx: Transaction, id: string) {
  await lock(tx, "people");
  return found(await tx.user.findUnique({ where: { id } }), "such person");
}
