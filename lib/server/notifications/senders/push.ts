import { generateRequestDetails, generateVAPIDKeys } from "web-push";
import type { Subscription } from "@/lib/contracts/notifications";
import type { Letter } from "@/lib/server/notifications/message";
import type { Services } from "@/lib/server/services";
import { post, requireSuccess } from "./post";

const KEY_OWNER = "push key";
const KEEP_SECONDS = 24 * 60 * 60;

/** Made on first use. Replicas that race keep the first. */
export async function pushKey({ db, vault }: Services) {
  const known = await db.pushKey.findFirst();
  if (known) return known;
  const { publicKey, privateKey } = generateVAPIDKeys();
  const data = { id: 1, publicKey, sealedPrivateKey: vault.seal(KEY_OWNER, privateKey) };
  await db.pushKey.createMany({ data, skipDuplicates: true });
  return db.pushKey.findFirstOrThrow();
}

export async function sendPush(services: Services, subscription: Subscription, letter: Letter): Promise<void> {
  const { publicKey, sealedPrivateKey } = await pushKey(services);
  const { kind, title, text, path, key, id } = letter;
  const silent = kind === "approval.answered" || kind === "approval.expired";
  const { headers, body } = generateRequestDetails(
    subscription,
    JSON.stringify({ title, text, path, tag: key ?? id, silent }),
    {
      vapidDetails: {
        subject: contact(services),
        publicKey,
        privateKey: services.vault.open(KEY_OWNER, sealedPrivateKey),
      },
      TTL: KEEP_SECONDS,
      urgency: silent ? "normal" : "high",
      topic: key,
    },
  );
  const reply = await post(services, subscription.endpoint, body, headers);
  requireSuccess(reply, reply.status === 404 ? "gone" : undefined);
}

/** Push services ask for an https or mailto address, and Apple's refuses localhost. */
function contact({ publicUrl }: Services): string {
  const { protocol, hostname } = new URL(publicUrl);
  return protocol === "https:" && hostname !== "localhost" ? publicUrl : "mailto:gatehouse@example.com";
}
