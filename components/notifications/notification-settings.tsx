"use client";

import { useCan } from "@/components/api/viewer";
import { Channels } from "./channels";
import { DeliveryLog } from "./delivery-log";
import { Devices } from "./devices";

export function NotificationSettings() {
  const isAdmin = useCan("settings.manage");
  return (
    <>
      <Devices />
      {isAdmin && <Channels />}
      {isAdmin && <DeliveryLog />}
    </>
  );
}
