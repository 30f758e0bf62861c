import { sha256 } from "@/lib/ledger/digest";
import { lock } from "@/lib/server/platform/database";
import type { NotificationChannel, PushDevice } from "@/lib/server/platform/generated/client";
import type { Services } from "@/lib/server/services";
import { isInAudience, type Member } from "./audience";
import { type Message, oneLine } from "./message";
import type { Notice } from "./notify";

const BATCH = 50;

export function toChannel({ id, type, name }: NotificationChannel, recipient?: string) {
  return { type, destination: name, channelId: id, recipient };
}

export function toDevice({ id, name }: PushDevice, recipient: string) {
  return { type: "push", destination: name, deviceId: id, recipient };
}

export type Destination = ReturnType<typeof toChannel> | ReturnType<typeof toDevice>;

/** Turns the oldest notices of the outbox into deliveries, in one transaction. Says whether there were any. */
export async function fanOut({ db, bus, sql }: Services): Promise<boolean> {
  if ((await sql("SELECT FROM notification_outbox LIMIT 1")).length === 0) return false;
  await db.$transaction(async (tx) => {
    await lock(tx, "notification outbox");
    const rows = await tx.outboxNotice.findMany({ orderBy: { id: "asc" }, take: BATCH });
    const channels = await tx.notificationChannel.findMany({ where: { enabled: true } });
    const people = await tx.user.findMany({
      select: { id: true, email: true, identity: true, roles: true, groups: true },
    });
    const devices = await tx.pushDevice.findMany();

    const data = rows.flatMap(({ notice, createdAt }) => {
      const message = messageOf(JSON.parse(notice));
      const shared = { notice: JSON.stringify(message), keyHash: message.key, createdAt, dueAt: createdAt };
      return destinations(message, channels, people, devices).map((destination) => ({ ...shared, ...destination }));
    });
    await tx.notificationDelivery.createMany({ data });
    await tx.outboxNotice.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } });

    // A program behind a webhook wants every event. A person wants only the latest.
    const keys = [...new Set(data.flatMap(({ keyHash }) => keyHash ?? []))];
    await tx.$executeRaw`
      UPDATE notification_deliveries AS earlier SET status = 'skipped', due_at = NULL, detail = 'A later notice took its place.'
      WHERE key_hash = ANY(${keys}) AND status = 'pending' AND type <> 'webhook' AND EXISTS (
        SELECT FROM notification_deliveries AS later WHERE later.key_hash = earlier.key_hash AND later.id > earlier.id
        AND (later.channel_id, later.device_id, later.recipient)
          IS NOT DISTINCT FROM (earlier.channel_id, earlier.device_id, earlier.recipient))`;
  });
  bus.announce("notifications");
  return true;
}

function messageOf(notice: Notice): Message {
  // 32 characters is the most that a push service takes as a topic.
  const key = notice.key && sha256(notice.key).slice(0, 32);
  return { ...notice, title: oneLine(notice.title, 150), text: oneLine(notice.text, 500), key };
}

function destinations(
  { kind, audience }: Message,
  channels: NotificationChannel[],
  people: Member[],
  devices: PushDevice[],
): Destination[] {
  const emails = new Map(people.filter((person) => isInAudience(person, audience)).map(({ id, email }) => [id, email]));
  const throughChannels = channels
    .filter(({ kinds }) => kinds.includes(kind))
    .flatMap((channel) => {
      if (channel.type === "email") return [...emails.values()].map((email) => toChannel(channel, email));
      // What is meant for one person stays out of a shared chat.
      return channel.type === "webhook" || "permission" in audience ? [toChannel(channel)] : [];
    });
  const pushes = devices.flatMap((device) => {
    const email = emails.get(device.userId);
    return email ? [toDevice(device, email)] : [];
  });
  return [...pushes, ...throughChannels];
}
