import { createHmac, randomBytes } from "node:crypto";
import type { Letter } from "@/lib/server/notifications/message";
import type { Services } from "@/lib/server/services";
import { post, requireSuccess } from "./post";

const PREFIX = "whsec_";

export const newWebhookSecret = () => PREFIX + randomBytes(32).toString("base64");

/** As standardwebhooks.com specifies: every failure is retried, but for 410. */
export async function sendWebhook(
  services: Services,
  { url, secret }: { url: string; secret: string },
  letter: Letter,
): Promise<void> {
  const { id, kind, createdAt, title, text, link, key, audience } = letter;
  const body = JSON.stringify({ type: kind, timestamp: createdAt, data: { title, text, url: link, key, audience } });
  const timestamp = Math.floor(Date.now() / 1000);
  const signature = createHmac("sha256", Buffer.from(secret.slice(PREFIX.length), "base64"))
    .update(`${id}.${timestamp}.${body}`)
    .digest("base64");
  const reply = await post(services, url, body, {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  });
  requireSuccess(reply, reply.status === 410 ? "gone" : "retry");
}
