import type { Transaction } from "@/lib/server/platform/database";
import type { Prisma } from "@/lib/server/platform/generated/client";
import { Problem } from "@/lib/server/platform/http/problem";

export const ADMINS_WHO_SIGN_IN = {
  roles: { has: "admin" },
  OR: [{ passwordHash: { not: null } }, { identity: { not: null } }],
} satisfies Prisma.UserWhereInput;

/** Call it under the lock on people, or two admins could remove each other. */
export async function requireAnotherAdmin(tx: Transaction, leaving: { id: string; roles: string[] }): Promise<void> {
  if (!leaving.roles.includes("admin")) return;
  if ((await tx.user.count({ where: { ...ADMINS_WHO_SIGN_IN, id: { not: leaving.id } } })) === 0) {
    throw new Problem("conflict", "No other admin can sign in. Make someone else an admin first.");
  }
}
