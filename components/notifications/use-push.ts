import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/components/api/client";
import type { Subscription } from "@/lib/contracts/notifications";
import { installServiceWorker } from "./service-worker";

const BLOCKED = "Notifications are blocked for this site. Allow them in the browser's settings, then reload.";

/** Why this browser can't get push as things are. */
export function pushObstacle(): string | undefined {
  if (!isSecureContext)
    return "Browsers allow push only over HTTPS, and this address is plain http. Ask the operator to set up HTTPS.";
  if ("PushManager" in window) return Notification.permission === "denied" ? BLOCKED : undefined;
  return "standalone" in navigator
    ? "On an iPhone or iPad, choose Share, then Add to Home Screen, and open Gatehouse from there. It needs iOS 16.4 or later."
    : "This browser has no push notifications.";
}

/** The viewer's devices, which of them this browser is, and how to make it one. */
export function usePush() {
  useEffect(installServiceWorker, []);
  const devices = useQuery({
    queryKey: ["notifications", "devices"],
    async queryFn() {
      const [list, here] = await Promise.all([api("GET /api/v1/me/devices"), ownFingerprint()]);
      return { ...list, current: list.items.find(({ fingerprint }) => fingerprint === here) };
    },
  });
  const turnOn = useMutation({ mutationFn: subscribe, meta: { topics: ["notifications"] } });
  return { devices, turnOn };
}

async function ownFingerprint(): Promise<string | undefined> {
  if (pushObstacle()) return undefined;
  const subscription = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  if (!subscription) return undefined;
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function subscribe(applicationServerKey: string) {
  // Safari asks only straight after a tap, so nothing is awaited before this.
  const permission = await Notification.requestPermission();
  if (permission !== "granted")
    throw new Error(permission === "denied" ? BLOCKED : "Choose Allow when the browser asks.");
  await navigator.serviceWorker.register("/sw.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // One left from before may have lapsed, or be tied to another installation's key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  return api("POST /api/v1/me/devices", {
    body: { name: deviceName(), subscription: subscription.toJSON() as Subscription },
  });
}

function deviceName(): string {
  const first = (...names: string[]) => names.find((name) => navigator.userAgent.includes(name));
  const browser = first("Edg") ? "Edge" : (first("Firefox", "Chrome") ?? "Safari");
  const system = first("iPhone", "iPad", "Android", "Windows", "Mac", "Linux");
  return system ? `${browser} on ${system}` : browser;
}
