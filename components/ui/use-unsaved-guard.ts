"use client";

import { useEffect } from "react";

let guards = 0;

/** Asks first if any edits are unsaved. Call it before leaving a page by code. */
export function mayLeave(): boolean {
  return guards === 0 || confirm("You have unsaved changes. Leave and lose them?");
}

function onUnload(event: BeforeUnloadEvent) {
  event.preventDefault();
}

function onClick(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.target || link.download || event.metaKey || event.ctrlKey || event.shiftKey) return;
  if (link.origin !== location.origin || link.pathname === location.pathname || mayLeave()) return;
  event.preventDefault();
  event.stopPropagation();
}

// Back and Forward can be stopped only through the Navigation API, which not every browser has.
function onTraverse(event: Event) {
  const { navigationType, destination, cancelable } = event as NavigateEvent;
  if (navigationType !== "traverse" || !cancelable || !destination.sameDocument) return;
  if (new URL(destination.url).pathname !== location.pathname && !mayLeave()) event.preventDefault();
}

/** While `unsaved`, asks before a link, Back, a reload or closing the tab loses the edits. */
export function useUnsavedGuard(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    guards++;
    window.addEventListener("beforeunload", onUnload);
    document.addEventListener("click", onClick, true);
    window.navigation?.addEventListener("navigate", onTraverse);
    return () => {
      if (--guards > 0) return;
      window.removeEventListener("beforeunload", onUnload);
      document.removeEventListener("click", onClick, true);
      window.navigation?.removeEventListener("navigate", onTraverse);
    };
  }, [unsaved]);
}
