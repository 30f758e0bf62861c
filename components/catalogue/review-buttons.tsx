"use client";

import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import type { ToolSummary } from "@/lib/contracts/catalogue";
import { useReviewTools } from "./queries";

export function ReviewButtons({ tool }: { tool: ToolSummary }) {
  const review = useReviewTools();
  // A report can replace what waits while it is being read; the buttons then go away until that is acknowledged.
  const [read, setRead] = useState(tool.waiting?.digest);
  if (!useCan("agents.write")) return null;
  if (read !== tool.waiting?.digest) {
    return (
      <Button size="sm" onClick={() => setRead(tool.waiting?.digest)}>
        It has just changed again: review this version
      </Button>
    );
  }
  return (["reject", "accept"] as const).map((decision) => {
    const label = decision === "accept" ? "Accept" : "Reject";
    return (
      <Button
        key={decision}
        size="sm"
        aria-label={`${label} ${tool.name}`}
        disabled={review.isPending}
        onClick={() => review.mutateAsync({ decision, shown: [tool] }).catch(toast.failure)}
      >
        {label}
      </Button>
    );
  });
}
