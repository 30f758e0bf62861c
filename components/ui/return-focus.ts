/** What last had the focus on the page, and in each dialog above it. */
let trail: HTMLElement[] = [];

const layerOf = (element: Element) => element.closest("[role=dialog]");

function note(focused: EventTarget | null): void {
  if (!(focused instanceof HTMLElement)) return;
  // A menu is gone by the time the dialog that it opened closes, so its button stands for it.
  const menuButton = focused.closest("[role=menu]")?.getAttribute("aria-labelledby");
  const element = document.getElementById(menuButton ?? "") ?? focused;
  trail = [...trail.filter((other) => other.isConnected && layerOf(other) !== layerOf(element)), element];
}

if (typeof document !== "undefined") {
  note(document.activeElement);
  document.addEventListener("focusin", ({ target }) => note(target));
}

/** For a dialog that has closed. Radix returns focus only to its own trigger, and ours are opened by state. */
export function returnFocus(): void {
  trail.findLast((element) => element.isConnected)?.focus({ preventScroll: true });
}
