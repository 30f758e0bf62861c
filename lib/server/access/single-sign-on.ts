import { decode } from "next-auth/jwt";
import * as z from "zod";
import { typedText } from "@/lib/contracts/common";
import { ASSERTION_SALT } from "@/lib/contracts/session";
import type { Change } from "@/lib/server/platform/change";
import { lock } from "@/lib/server/platform/database";
import type { User } from "@/lib/server/platform/generated/client";
import { Problem, validated } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { sessionSecret } from "./session-cookie";
import { startSession } from "./sessions";
import type { SingleSignOnSettings } from "./single-sign-on-settings";

/** Short, because Gatehouse learns of a change at the provider only when the person signs in again. */
const SESSION_SECONDS = 12 * 60 * 60;

const claims = z.looseObject({
  iss: typedText(500),
  sub: typedText(255).min(1),
  email: typedText(254).toLowerCase().min(3),
  email_verified: z.unknown().optional(),
  name: typedText(500).optional(),
});
type Claims = z.infer<typeof claims>;

const groupNames = z.union([z.array(typedText(500)), typedText(500).transform((group) => [group])]).catch([]);

export const signInByAssertion: Handler<"POST /api/v1/sessions/single-sign-on"> = async (services, { body }) => {
  const { singleSignOn, secret } = services;
  const sealed = await decode({ token: body.assertion, secret: sessionSecret(secret), salt: ASSERTION_SALT }).catch(
    () => null,
  );
  if (!singleSignOn || !sealed) throw new Problem("unauthenticated", "This assertion did not come from the console.");
  const person = validated(claims, sealed.claims, "identity provider's answer");

  // A refusal commits too: it is logged, and may have taken roles away.
  const outcome = await services.change(async (change) => {
    await lock(change.tx, "people");
    const account = await accountOf(change, person, singleSignOn);
    if (!(account instanceof Problem)) return startSession(change, account, SESSION_SECONDS);
    change.recordAction(person, "session.start", { status: "refused", reason: account.message });
    return account;
  });
  if (outcome instanceof Problem) throw outcome;
  return outcome;
};

async function accountOf(change: Change, person: Claims, settings: SingleSignOnSettings): Promise<User | Problem> {
  const { tx } = change;
  const { email, name = email } = person;
  const identity = `${person.iss} ${person.sub}`;
  if (await tx.removedIdentity.findUnique({ where: { identity } })) {
    return new Problem("forbidden", "An admin removed your account. Ask for an invitation.");
  }

  const known = await tx.user.findFirst({ where: { identity } });
  const namesake = known ? null : await tx.user.findUnique({ where: { email } });
  if (namesake && (namesake.identity || person.email_verified !== true)) {
    return new Problem(
      "conflict",
      `${email} has an account already, and the identity provider has not shown it to be yours.`,
    );
  }
  if (namesake) {
    change.recordAction(namesake, "person.link");
    return tx.user.update({ where: { id: namesake.id }, data: { identity, invitations: { deleteMany: {} } } });
  }
  if (known && !known.managed) return known;

  const groups = groupNames.parse(person[settings.groupsClaim]);
  const roles = [...new Set(settings.roles.filter(({ group }) => groups.includes(group)).map(({ role }) => role))];
  const noRole = new Problem("forbidden", "None of your groups has a role in Gatehouse. Ask an admin.");
  if (!known && roles.length === 0) return noRole;

  const granted = { name, roles, groups };
  const user = await tx.user.upsert({
    where: { identity },
    create: { identity, email, managed: true, ...granted },
    update: granted,
  });
  if (known?.roles.join() !== roles.join() || known.groups.join() !== groups.join()) {
    change.recordAction(user, known ? "person.update" : "person.join", { user: user.email, detail: { roles, groups } });
    change.announce("access");
  }
  return roles.length > 0 ? user : noRole;
}
