"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { useLiveUpdates } from "@/components/api/live-updates";
import { createQueryClient } from "@/components/api/query-client";
import { ViewerContext } from "@/components/api/viewer";
import { installServiceWorker } from "@/components/notifications/service-worker";
import { QueryState } from "@/components/ui/query-state";
import { useHydrated } from "@/components/ui/use-hydrated";
import { ApiError } from "@/lib/client";
import type { Viewer } from "@/lib/contracts/access";
import { BottomBar } from "./bottom-bar";
import { Logo } from "./logo";
import { Notices } from "./notices";
import { useViewerQuery } from "./queries";
import { Sidebar } from "./sidebar";
import { useShortcuts } from "./use-shortcuts";

const CommandPalette = lazy(() => import("./command-palette"));

/** The inbox is drawn on the server, so that a phone can read it while its script loads. Other pages wait for theirs. */
const DRAWN_ON_SERVER = /^\/inbox\b/;

type ShellProps = { viewer?: Viewer; children: ReactNode };

export function Shell(props: ShellProps) {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <SignedIn {...props} />
    </QueryClientProvider>
  );
}

function SignedIn({ viewer: fromPage, children }: ShellProps) {
  const viewer = useViewerQuery(fromPage);
  const live = useLiveUpdates();
  const leavingToSignIn = viewer.error instanceof ApiError && viewer.error.status === 401;
  if (viewer.data) {
    return (
      <ViewerContext value={viewer.data}>
        <Frame live={live}>{children}</Frame>
      </ViewerContext>
    );
  }
  const splash = (
    <div role="status" aria-label="Loading">
      <Logo className="size-9 animate-pulse" />
    </div>
  );
  return (
    <main className="grid min-h-dvh place-items-center">
      {leavingToSignIn ? (
        splash
      ) : (
        <QueryState query={viewer} loading={splash}>
          {() => null}
        </QueryState>
      )}
    </main>
  );
}

function Frame({ live, children }: { live: boolean; children: ReactNode }) {
  const [searching, setSearching] = useState(false);
  useEffect(installServiceWorker, []);
  const search = () => setSearching(true);
  useShortcuts(() => setSearching((open) => !open));
  const isHydrated = useHydrated();
  const isDrawnOnServer = DRAWN_ON_SERVER.test(usePathname());
  return (
    <div inert={!isHydrated}>
      <a
        href="#content"
        className="fixed top-2 left-2 z-50 not-focus:sr-only rounded-md bg-raised px-3 py-2 shadow-overlay"
      >
        Skip to content
      </a>
      <Sidebar onSearch={search} />
      <main id="content" className="flex min-h-dvh min-w-0 flex-col pb-(--bottom-bar) md:ml-56">
        {isHydrated && <Notices live={live} />}
        {(isHydrated || isDrawnOnServer) && children}
      </main>
      <BottomBar onSearch={search} />
      <Suspense>{searching && <CommandPalette onClose={() => setSearching(false)} />}</Suspense>
    </div>
  );
}
