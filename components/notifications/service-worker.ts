/** Does nothing where the browser allows no worker, as over plain http. */
export function installServiceWorker(): void {
  navigator.serviceWorker?.register("/sw.js").catch(() => {});
}
