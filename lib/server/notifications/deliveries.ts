import type { Delivery } from "@/lib/contracts/notifications";
import { limitRate } from "@/lib/server/access/throttle";
import type { NotificationDelivery } from "@/lib/server/platform/generated/client";
import type { Handler } from "@/lib/server/platform/http/route";
import { pageOf } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { attempt } from "./attempt";
import type { Destination } from "./fan-out";
import type { Message } from "./message";

const KEEP_DAYS = 30;
const KEEP_ROWS = 100_000;

export const listDeliveries: Handler<"GET /api/v1/notifications/deliveries"> = async ({ db }, { query }) => {
  const { status, after, limit } = query;
  const where = { status, id: after ? { lt: BigInt(after) } : undefined };
  const rows = await db.notificationDelivery.findMany({ where, orderBy: { id: "desc" }, take: limit + 1 });
  return pageOf(rows, limit, presentDelivery, ({ id }) => String(id));
};

export async function sendTest(services: Services, destination: Destination, email: string): Promise<Delivery> {
  await limitRate(services, "testNotice", email);
  const message: Message = {
    kind: "test",
    title: "Test from Gatehouse",
    text: "Notifications will arrive here.",
    path: "/settings/notifications",
    audience: { email },
  };
  const { notificationDelivery } = services.db;
  // Due only if this server dies before it has recorded the outcome.
  const dueAt = new Date(Date.now() + 60_000);
  const { id } = await notificationDelivery.create({
    data: { ...destination, notice: JSON.stringify(message), attempts: 1, dueAt },
  });
  await attempt(services, id);
  return presentDelivery(await notificationDelivery.findUniqueOrThrow({ where: { id } }));
}

export async function pruneDeliveries({ sql }: Services): Promise<void> {
  await sql(
    `DELETE FROM notification_deliveries WHERE status <> 'pending'
     AND (created_at < now() - make_interval(days => $1) OR id <= (SELECT max(id) FROM notification_deliveries) - $2)`,
    [KEEP_DAYS, KEEP_ROWS],
  );
}

function presentDelivery(row: NotificationDelivery): Delivery {
  const { kind, title }: Message = JSON.parse(row.notice);
  const { destination, recipient, attempts, detail } = row;
  return {
    id: String(row.id),
    kind,
    title,
    type: row.type as Delivery["type"],
    destination,
    recipient,
    status: row.status as Delivery["status"],
    attempts,
    detail,
    created_at: row.createdAt.toISOString(),
    next_attempt_at: row.dueAt?.toISOString() ?? null,
  };
}
