"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState, useSyncExternalStore } from "react";
import { createQueryClient } from "@/components/api/query-client";
import { Logo } from "@/components/shell/logo";
import { HttpsNotice } from "@/components/shell/notices";
import { Card } from "@/components/ui/card";

function onHashChange(listener: () => void) {
  window.addEventListener("hashchange", listener);
  return () => window.removeEventListener("hashchange", listener);
}

/** The token follows the #, which a browser sends to no server and no log. Undefined until the page's script runs. */
export function useLinkToken(): string | undefined {
  return useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => undefined,
  );
}

/** The frame of the pages that come before signing in. Their forms appear only once they work. */
export function EntryFrame({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  const ready = useLinkToken() !== undefined;
  return (
    <QueryClientProvider client={client}>
      <main className="mx-auto flex min-h-dvh w-full max-w-104 flex-col gap-6 px-4 pt-[12dvh] pb-10">
        <div className="flex items-center justify-center gap-2.5 font-semibold text-lg tracking-tight">
          <Logo className="size-8" />
          Gatehouse
        </div>
        {ready && (
          <>
            <HttpsNotice />
            {children}
          </>
        )}
      </main>
    </QueryClientProvider>
  );
}

export function EntryCard({
  title,
  description,
  children,
}: {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <Card className="flex flex-col gap-5 rounded-xl p-6 md:p-7">
      <div>
        <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
        {description && <p className="mt-1 text-muted">{description}</p>}
      </div>
      {children}
    </Card>
  );
}
