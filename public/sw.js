// The offline page is all that is ever cached. Change the cache's name when that page changes.
const CACHE = "offline-1";
const OFFLINE_PAGE = "/offline.html";

self.addEventListener("install", (event) => {
  self.skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.add(OFFLINE_PAGE)));
});

self.addEventListener("activate", (event) => event.waitUntil(dropOldCaches()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode !== "navigate" || new URL(request.url).pathname.startsWith("/api/")) return;
  event.respondWith(fetch(request).catch(async () => (await caches.match(OFFLINE_PAGE)) ?? Response.error()));
});

self.addEventListener("push", (event) => {
  const { title, text, path, tag, silent } = event.data.json();
  const looks = { icon: "/icons/192.png", badge: "/icons/badge.png" };
  event.waitUntil(
    self.registration.showNotification(title, { ...looks, body: text, data: path, tag, silent, renotify: !silent }),
  );
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(new URL(self.location.origin + event.notification.data).href));
});

async function dropOldCaches() {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
}

/** A window that shows another page is left alone: it may hold half a justification. */
async function openPage(url) {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find((client) => client.url === url);
  await (showing ? showing.focus() : self.clients.openWindow(url));
}
