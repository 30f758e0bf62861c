import type { Person } from "@/lib/contracts/access";
import type { Role } from "@/lib/contracts/roles";
import type { User } from "@/lib/server/platform/generated/client";

export const WITH_INVITATIONS = { _count: { select: { invitations: true } } } as const;

export function presentPerson(user: User & { _count: { invitations: number } }): Person {
  const { id, email, name, groups } = user;
  const withoutSignIn = user._count.invitations > 0 ? "invited" : "token_only";
  return {
    id,
    email,
    name,
    roles: user.roles as Role[],
    groups,
    status: user.passwordHash || user.identity ? "active" : withoutSignIn,
    has_password: user.passwordHash !== null,
    managed: user.managed,
    created_at: user.createdAt.toISOString(),
  };
}
