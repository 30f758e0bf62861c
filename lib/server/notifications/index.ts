import type { Feature } from "@/lib/server/platform/feature";
import { route } from "@/lib/server/platform/http/route";
import { addChannel, listChannels, removeChannel, testChannel, updateChannel } from "./channels";
import { listDeliveries, pruneDeliveries } from "./deliveries";
import { addDevice, listDevices, removeDevice, testDevice } from "./devices";
import { dispatch } from "./dispatch";

export const notifications: Feature = {
  routes: [
    route("GET /api/v1/notifications/channels", listChannels),
    route("POST /api/v1/notifications/channels", addChannel),
    route("PATCH /api/v1/notifications/channels/{id}", updateChannel),
    route("DELETE /api/v1/notifications/channels/{id}", removeChannel),
    route("POST /api/v1/notifications/channels/{id}/test", testChannel),
    route("GET /api/v1/notifications/deliveries", listDeliveries),
    route("GET /api/v1/me/devices", listDevices),
    route("POST /api/v1/me/devices", addDevice),
    route("DELETE /api/v1/me/devices/{id}", removeDevice),
    route("POST /api/v1/me/devices/{id}/test", testDevice),
  ],
  chores: [
    { name: "send notifications", everySeconds: 1, run: dispatch },
    { name: "prune the delivery log", everySeconds: 3600, run: pruneDeliveries },
  ],
};
