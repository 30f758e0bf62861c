import { randomUUID } from "node:crypto";
import type { Channel } from "@/lib/contracts/notifications";
import { lock, type Transaction } from "@/lib/server/platform/database";
import type { NotificationChannel } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { requireRoom } from "@/lib/server/platform/room";
import { sendTest } from "./deliveries";
import { toChannel } from "./fan-out";
import { TLS_REQUIRED } from "./senders/email";
import { newWebhookSecret } from "./senders/webhook";
import { operatorSettings } from "./settings";

const MAX_CHANNELS = 100;

export const listChannels: Handler<"GET /api/v1/notifications/channels"> = async ({ db }) => {
  const rows = await db.notificationChannel.findMany({ orderBy: { createdAt: "asc" } });
  return wholeList(await Promise.all(rows.map((row) => presentChannel(db, row))));
};

export const addChannel: Handler<"POST /api/v1/notifications/channels"> = async (services, { person, body }) => {
  const { name, kinds, settings } = body;
  const { type } = settings;
  if (type === "email" && settings.security === "none" && !operatorSettings(services).smtpWithoutTls) {
    throw new Problem("unprocessable", TLS_REQUIRED);
  }
  const id = randomUUID();
  const host = type === "email" ? `${settings.host}:${settings.port}` : new URL(settings.url).host;
  const secret = type === "webhook" ? newWebhookSecret() : undefined;
  const sealedSettings = services.vault.seal(id, JSON.stringify({ secret, ...settings }));
  return services.change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "channels");
    requireRoom(await tx.notificationChannel.count(), MAX_CHANNELS, "channels");
    const row = await tx.notificationChannel.create({ data: { id, name, type, kinds, host, sealedSettings } });
    recordAction(person, "channel.add", { detail: { id, name, type, host, kinds } });
    announce("notifications");
    return { ...(await presentChannel(tx, row)), secret };
  });
};

export const updateChannel: Handler<"PATCH /api/v1/notifications/channels/{id}"> = (
  { change },
  { person, params, body },
) =>
  change(async ({ tx, recordAction, announce }) => {
    await tx.notificationChannel.updateMany({ where: params, data: body });
    const row = await findChannel(tx, params.id);
    recordAction(person, "channel.update", { detail: { id: row.id, name: row.name, ...body } });
    announce("notifications");
    return presentChannel(tx, row);
  });

export const removeChannel: Handler<"DELETE /api/v1/notifications/channels/{id}"> = ({ change }, { person, params }) =>
  change(async ({ tx, recordAction, announce }) => {
    const { id, name } = await findChannel(tx, params.id);
    await tx.notificationChannel.deleteMany({ where: params });
    recordAction(person, "channel.remove", { detail: { id, name } });
    announce("notifications");
  });

export const testChannel: Handler<"POST /api/v1/notifications/channels/{id}/test"> = async (
  services,
  { person, params },
) => {
  const channel = await findChannel(services.db, params.id);
  return sendTest(services, toChannel(channel, channel.type === "email" ? person.email : undefined), person.email);
};

async function findChannel(db: Transaction, id: string) {
  return found(await db.notificationChannel.findUnique({ where: { id } }), "such channel");
}

async function presentChannel(db: Transaction, row: NotificationChannel): Promise<Channel> {
  const { id, name, host, enabled } = row;
  const last = await db.notificationDelivery.findFirst({
    where: {
      channelId: id,
      OR: [{ status: { in: ["sent", "failed"] } }, { status: "pending", detail: { not: null } }],
    },
    orderBy: { id: "desc" },
  });
  return {
    id,
    name,
    host,
    enabled,
    type: row.type as Channel["type"],
    kinds: row.kinds as Channel["kinds"],
    failure: last?.detail ?? null,
  };
}
