import * as z from "zod";
import { cursor, idParams, listOf, pageQuery, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";
import { NOTICE_KINDS } from "./notice-kinds";

const name = typedText(100).min(1, "is required");
const kinds = z.array(z.enum(NOTICE_KINDS)).min(1, "must name at least one kind of notice").max(NOTICE_KINDS.length);
const url = typedText(2000).pipe(
  z.url({ protocol: /^https?$/, error: "must be an address that starts with https://" }),
);

const channelSettings = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("slack"), url }),
  z.strictObject({ type: z.literal("feishu"), url, secret: typedText(200).optional() }),
  z.strictObject({ type: z.literal("webhook"), url }),
  z.strictObject({
    type: z.literal("email"),
    host: typedText(253).regex(/^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i, "must be a host, with no scheme or port"),
    port: z.int().min(1).max(65535).default(587),
    security: z.enum(["starttls", "tls", "none"]).default("starttls"),
    username: typedText(500).optional(),
    password: z.string().max(2000).optional(),
    from: typedText(254).pipe(z.email({ pattern: z.regexes.html5Email, error: "must be an email address" })),
  }),
]);
export type ChannelSettings = z.output<typeof channelSettings>;
export type ChannelType = ChannelSettings["type"];

const channelType = z.enum(["slack", "feishu", "webhook", "email"]);

const channel = z.object({
  id: z.uuid(),
  name: z.string(),
  type: channelType,
  host: z.string(),
  kinds,
  enabled: z.boolean(),
  failure: z.string().nullable().describe("What went wrong, if the newest delivery that was tried has not arrived."),
});
export type Channel = z.output<typeof channel>;

const deliveryStatus = z.enum(["pending", "sent", "failed", "skipped"]);

const delivery = z.object({
  id: z.string(),
  kind: z.enum([...NOTICE_KINDS, "test"]),
  title: z.string(),
  type: z.enum([...channelType.options, "push"]),
  destination: z.string(),
  recipient: z.string().nullable(),
  status: deliveryStatus,
  attempts: z.int(),
  detail: z.string().nullable(),
  created_at: timestamp,
  next_attempt_at: timestamp.nullable(),
});
export type Delivery = z.output<typeof delivery>;

const subscription = z.object({
  endpoint: url,
  keys: z.object({
    p256dh: z.string().max(100),
    auth: z.string().regex(/^[\w-]{22}(==)?$/, "must be 16 bytes in base64url"),
  }),
});
export type Subscription = z.output<typeof subscription>;

const device = z.object({
  id: z.uuid(),
  name: z.string(),
  fingerprint: z.string().describe("SHA-256 of the subscription's endpoint, in hex."),
  created_at: timestamp,
});
export type Device = z.output<typeof device>;

export const notificationsEndpoints = {
  "GET /api/v1/notifications/channels": {
    summary: "List notification channels",
    access: "settings.manage",
    response: listOf(channel),
  },
  "POST /api/v1/notifications/channels": {
    summary: "Add a notification channel",
    description: "Its settings are never shown again. A Standard Webhook's signing secret is in this answer only.",
    access: "settings.manage",
    body: z.strictObject({ name, kinds: kinds.default(NOTICE_KINDS), settings: channelSettings }),
    response: channel.extend({ secret: z.string().optional() }),
    status: 201,
  },
  "PATCH /api/v1/notifications/channels/{id}": {
    summary: "Rename a channel, choose its notices, or turn it on or off",
    access: "settings.manage",
    params: idParams,
    body: z.strictObject({ name, kinds, enabled: z.boolean() }).partial(),
    response: channel,
  },
  "DELETE /api/v1/notifications/channels/{id}": {
    summary: "Remove a channel",
    access: "settings.manage",
    params: idParams,
  },
  "POST /api/v1/notifications/channels/{id}/test": {
    summary: "Send a test through a channel",
    description: "It is tried once, at once. An email goes to the caller.",
    access: "settings.manage",
    params: idParams,
    response: delivery,
  },
  "GET /api/v1/notifications/deliveries": {
    summary: "Read the delivery log, newest first",
    access: "settings.manage",
    query: pageQuery.extend({
      after: cursor(/^\d{1,18}$/),
      status: deliveryStatus.optional(),
    }),
    response: listOf(delivery),
  },
  "GET /api/v1/me/devices": {
    summary: "List your devices that get push, with the key that a browser subscribes to",
    access: "person",
    response: listOf(device).extend({ public_key: z.string() }),
  },
  "POST /api/v1/me/devices": {
    summary: "Turn on push for a device",
    access: "person",
    body: z.strictObject({ name, subscription }),
    response: device,
    status: 201,
  },
  "DELETE /api/v1/me/devices/{id}": { summary: "Turn off push for a device", access: "person", params: idParams },
  "POST /api/v1/me/devices/{id}/test": {
    summary: "Send a test push to a device",
    access: "person",
    params: idParams,
    response: delivery,
  },
} as const satisfies Endpoints;
