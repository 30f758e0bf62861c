import { ECDH, randomUUID } from "node:crypto";
import type { Device } from "@/lib/contracts/notifications";
import { sha256 } from "@/lib/ledger/digest";
import { lock } from "@/lib/server/platform/database";
import type { PushDevice } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { requireRoom } from "@/lib/server/platform/room";
import { sendTest } from "./deliveries";
import { toDevice } from "./fan-out";
import { pushKey } from "./senders/push";

const MAX_DEVICES = 20;

export const listDevices: Handler<"GET /api/v1/me/devices"> = async (services, { person }) => {
  const rows = await services.db.pushDevice.findMany({ where: { userId: person.id }, orderBy: { createdAt: "asc" } });
  return { ...wholeList(rows.map(presentDevice)), public_key: (await pushKey(services)).publicKey };
};

export const addDevice: Handler<"POST /api/v1/me/devices"> = async ({ change, vault }, { person, body }) => {
  const { name, subscription } = body;
  if (!isPublicKey(subscription.keys.p256dh)) {
    throw new Problem(
      "invalid_request",
      "subscription.keys.p256dh must be an uncompressed P-256 public key in base64url.",
    );
  }
  const id = randomUUID();
  const endpointHash = sha256(subscription.endpoint);
  return change(async ({ tx, recordAction, announce }) => {
    await lock(tx, "push devices");
    // A browser has one subscription, which belongs to whoever turned it on last.
    await tx.pushDevice.deleteMany({ where: { endpointHash } });
    requireRoom(await tx.pushDevice.count({ where: { userId: person.id } }), MAX_DEVICES, "devices of yours");
    const sealedSubscription = vault.seal(id, JSON.stringify(subscription));
    const row = await tx.pushDevice.create({ data: { id, userId: person.id, name, endpointHash, sealedSubscription } });
    recordAction(person, "device.add", { detail: { id, name, host: new URL(subscription.endpoint).host } });
    announce("notifications");
    return presentDevice(row);
  });
};

export const removeDevice: Handler<"DELETE /api/v1/me/devices/{id}"> = ({ change }, { person, params }) =>
  change(async ({ tx, recordAction, announce }) => {
    const where = { ...params, userId: person.id };
    const { id, name } = found(await tx.pushDevice.findUnique({ where }), "such device");
    await tx.pushDevice.deleteMany({ where });
    recordAction(person, "device.remove", { detail: { id, name } });
    announce("notifications");
  });

export const testDevice: Handler<"POST /api/v1/me/devices/{id}/test"> = async (services, { person, params }) => {
  const device = await services.db.pushDevice.findUnique({ where: { ...params, userId: person.id } });
  return sendTest(services, toDevice(found(device, "such device"), person.email), person.email);
};

function isPublicKey(key: string): boolean {
  try {
    return ECDH.convertKey(key, "prime256v1", "base64url", "base64url") === key.replace(/=$/, "");
  } catch {
    return false;
  }
}

function presentDevice({ id, name, endpointHash, createdAt }: PushDevice): Device {
  return { id, name, fingerprint: endpointHash, created_at: createdAt.toISOString() };
}
