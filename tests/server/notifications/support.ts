import { afterEach, onTestFinished, vi } from "vitest";
import { dispatch } from "@/lib/server/notifications/dispatch";
import { notify } from "@/lib/server/notifications/notify";
import { useApi } from "@/tests/support/api";
import { pushSubscriber, startReceiver } from "@/tests/support/receivers";

export const NOTICE = {
  kind: "approval.requested",
  title: "support wants to use issue_refund",
  text: "High risk, in production.",
  path: "/inbox/1",
  audience: { permission: "approvals.decide" },
};

export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 20 });

export async function closing(starting) {
  const server = await starting;
  onTestFinished(() => void server.close());
  return server;
}

/** An API whose operator has set `variables`, with no channels or devices at the start of each test. */
export function useNotifications(variables = { GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "127.0.0.1" }) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const api = useApi();
  afterEach(() =>
    api.services.sql(
      "DELETE FROM notification_channels; DELETE FROM push_devices; DELETE FROM notification_deliveries",
    ),
  );

  const addChannel = (settings, rest = {}) =>
    api.admin("POST /api/v1/notifications/channels", { body: { name: settings.type, settings, ...rest } });
  const log = async () => (await api.admin("GET /api/v1/notifications/deliveries")).items;
  const queue = (...notices) =>
    api.services.change(async (change) => {
      for (const notice of notices) await notify(change, { ...NOTICE, ...notice });
    });

  /** Waits until every delivery that is due has been tried. */
  async function settle() {
    await dispatch(api.services);
    await eventually(async () => {
      const untried = await api.services.sql(
        `SELECT FROM notification_outbox UNION ALL SELECT FROM notification_deliveries
         WHERE status = 'pending' AND (detail IS NULL OR due_at <= now())`,
      );
      if (untried.length > 0) throw new Error("Deliveries are under way");
    });
    return log();
  }

  return {
    api,
    addChannel,
    log,
    queue,
    settle,
    send: (...notices) => queue(...notices).then(settle),
    skipBackOff: () =>
      api.services.sql("UPDATE notification_deliveries SET due_at = now(), detail = NULL WHERE status = 'pending'"),
    testChannel: ({ id }) => api.admin("POST /api/v1/notifications/channels/{id}/test", { params: { id } }),
    async hook(type, settings = {}, rest = {}) {
      const receiver = await closing(startReceiver());
      return { receiver, channel: await addChannel({ type, url: receiver.url, ...settings }, rest) };
    },
    async phone(person) {
      const receiver = await closing(startReceiver());
      const { subscription, decrypt } = pushSubscriber(receiver.url);
      const device = await person.client("POST /api/v1/me/devices", { body: { name: "Phone", subscription } });
      return { receiver, device, subscription, pushes: () => receiver.requests.map(decrypt) };
    },
  };
}
