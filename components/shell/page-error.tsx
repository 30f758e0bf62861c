"use client";

import { TriangleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export function PageError({ error }: { error: Error }) {
  // A reload also mends the commonest cause: scripts that an upgrade of the server has replaced.
  const reload = <Button onClick={() => location.reload()}>Reload the page</Button>;
  return (
    <EmptyState
      icon={TriangleAlert}
      titleAs="h1"
      title="This page ran into a problem"
      actions={reload}
      className="py-28"
    >
      Reloading usually mends it. <span className="mt-2 block font-mono text-xs">{error.message}</span>
    </EmptyState>
  );
}
