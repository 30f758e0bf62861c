"use client";

import { useRouter } from "next/navigation";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { FewNames } from "@/components/ui/few-names";
import { plural } from "@/components/ui/format";
import { toast } from "@/components/ui/toast";
import { useOutdated, useUpdateDrafts } from "./queries";

export function OutdatedNotice() {
  const outdated = useOutdated().data?.items ?? [];
  const update = useUpdateDrafts();
  const canWrite = useCan("agents.write");
  const router = useRouter();
  if (outdated.length === 0) return null;

  async function updateDrafts() {
    try {
      const { items } = await update.mutateAsync();
      const onClick = () => router.push(`/matrix?env=${items[0]?.environment ?? "production"}&drafts=open`);
      toast.success(`${plural(items.length, "draft")} updated`, { label: "Review", onClick });
    } catch (error) {
      toast.failure(error);
    }
  }

  const names = outdated.map(({ agent, environment }) => `${agent} in ${environment}`);
  return (
    <Callout
      tone="warning"
      title={`${plural(outdated.length, "policy holds", "policies hold")} an older version of a tool`}
      action={
        canWrite && (
          <Button size="sm" pending={update.isPending} onClick={updateDrafts}>
            Update the drafts
          </Button>
        )
      }
    >
      <FewNames names={names} />. A change takes effect once the draft is updated and published.
    </Callout>
  );
}
