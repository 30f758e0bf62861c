import { lock, type Transaction } from "@/lib/server/platform/database";
import { Prisma } from "@/lib/server/platform/generated/client";
import type { Handler } from "@/lib/server/platform/http/route";
import { newSigningKey, unsealed } from "./signer";

const CERTIFIED = { certificate: { not: Prisma.DbNull } };

async function summary(db: Transaction, root_fingerprint: string) {
  const { createdAt } = await db.signingKey.findFirstOrThrow({ where: CERTIFIED });
  return { root_fingerprint, created_at: createdAt.toISOString() };
}

export const readSigningKey: Handler<"GET /api/v1/signing-key"> = ({ db, signer }) => summary(db, signer.fingerprint);

/** The old key is erased, and no longer endorsed. It signed only bundles, so checkpoints and exports are not affected. */
export const rotateSigningKey: Handler<"POST /api/v1/signing-key/rotation"> = ({ change, vault, signer }, { person }) =>
  change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "signing keys");
    await tx.signingKey.deleteMany({ where: CERTIFIED });
    const root = unsealed(vault, await tx.signingKey.findFirstOrThrow());
    await tx.signingKey.create({ data: newSigningKey(vault, root) });
    recordAction(person, "signing_key.rotate");
    announce("access");
    return summary(tx, signer.fingerprint);
  });
