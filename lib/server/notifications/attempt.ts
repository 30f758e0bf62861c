import type { Prisma } from "@/lib/server/platform/generated/client";
import type { Services } from "@/lib/server/services";
import { isInAudience } from "./audience";
import { type Letter, type Message, oneLine } from "./message";
import { sendEmail } from "./senders/email";
import { sendToFeishu } from "./senders/feishu";
import { sendPush } from "./senders/push";
import { SendFailure } from "./senders/send-failure";
import { sendToSlack } from "./senders/slack";
import { sendWebhook } from "./senders/webhook";

/** The wait after each failed attempt: ten attempts over about 16 hours. */
const BACK_OFF_SECONDS = [5, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800];
const MAX_RETRY_AFTER_SECONDS = 3600;

const include = { channel: true, device: true } as const;
type Row = Prisma.NotificationDeliveryGetPayload<{ include: typeof include }>;

/** Tries a claimed delivery once, and records how it went. */
export async function attempt(services: Services, id: bigint): Promise<void> {
  const { db, bus } = services;
  const row = await db.notificationDelivery.findUniqueOrThrow({ where: { id }, include });
  const message: Message = JSON.parse(row.notice);
  const unwanted = await whyUnwanted(services, row, message);
  const data = unwanted
    ? { status: "skipped", detail: unwanted, dueAt: null }
    : await send(services, row, message).then(
        () => ({ status: "sent", detail: null, dueAt: null }),
        (error) => afterFailure(services, row, message, error),
      );
  // One that a later notice replaced in the meantime must not be retried.
  const where = data.status === "sent" ? { id } : { id, status: "pending" };
  await db.notificationDelivery.updateMany({ where, data });
  bus.announce("notifications");
}

async function whyUnwanted({ db }: Services, { channel, device, recipient }: Row, message: Message) {
  if (!channel && !device) return "Its channel or device was removed.";
  if (message.kind === "test") return undefined;
  if (channel && !channel.enabled) return "Its channel was turned off.";
  if (!recipient) return undefined;
  const person = await db.user.findUnique({ where: device ? { id: device.userId } : { email: recipient } });
  return person && isInAudience(person, message.audience) ? undefined : "The person may no longer see it.";
}

async function send(services: Services, row: Row, message: Message): Promise<void> {
  const { vault, publicUrl } = services;
  const { channel, device, recipient, messageId, createdAt } = row;
  const letter: Letter = { ...message, id: messageId, createdAt, link: new URL(publicUrl + message.path).href };
  if (device) return sendPush(services, JSON.parse(vault.open(device.id, device.sealedSubscription)), letter);

  const settings = channel && JSON.parse(vault.open(channel.id, channel.sealedSettings));
  if (recipient) return sendEmail(services, settings, recipient, letter);
  if (row.type === "slack") return sendToSlack(services, settings, letter);
  if (row.type === "feishu") return sendToFeishu(services, settings, letter);
  return sendWebhook(services, settings, letter);
}

async function afterFailure({ db }: Services, row: Row, message: Message, error: NodeJS.ErrnoException) {
  const failure = error instanceof SendFailure ? error : new SendFailure(error.message || String(error.code), "retry");
  let detail = oneLine(failure.message, 300);
  if (failure.verdict === "gone") {
    if (row.deviceId) await db.pushDevice.deleteMany({ where: { id: row.deviceId } });
    if (row.channelId)
      await db.notificationChannel.updateMany({ where: { id: row.channelId }, data: { enabled: false } });
    detail += row.deviceId ? " The device was removed." : " The channel was turned off.";
  }
  const backOff = BACK_OFF_SECONDS[row.attempts - 1];
  if (failure.verdict !== "retry" || message.kind === "test" || !backOff)
    return { status: "failed", detail, dueAt: null };
  const seconds = Math.max(
    backOff * (1 + Math.random() / 5),
    Math.min(failure.retryAfterSeconds, MAX_RETRY_AFTER_SECONDS),
  );
  return { status: "pending", detail, dueAt: new Date(Date.now() + seconds * 1000) };
}
