import { lock } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";
import { issueInvitation } from "./invitations";

/** For whoever runs the server: a link with which this person chooses a new password, as an admin if need be. */
export function issueRecoveryLink(
  { change, publicUrl }: Services,
  address: string,
  asAdmin: boolean,
): Promise<string | undefined> {
  const email = address.trim().toLowerCase();
  return change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "people");
    const known = await tx.user.findUnique({ where: { email } });
    if (!known && !asAdmin) return undefined;

    const roles = [...new Set([...(known?.roles ?? []), ...(asAdmin ? ["admin"] : [])])];
    const user = await tx.user.upsert({
      where: { email },
      create: { email, name: email, roles },
      update: { roles, managed: false, invitations: { deleteMany: {} } },
    });
    recordAction({ email: "gatehouse-server recover" }, "person.recover", { user: email, detail: { roles } });
    announce("access");
    return `${publicUrl}/invite#${await issueInvitation(tx, user.id)}`;
  });
}
